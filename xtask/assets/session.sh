#!/bin/bash
# Runs a command beside a podman service, then removes all that the two left.
# Usage, in a new network and mount namespace: session.sh FOLDER COMMAND...
set -euo pipefail
folder=$1
shift

finish() {
    podman rm --all --force --volumes --time 0 >/dev/null || true
    kill "$service" 2>/dev/null || true
    wait "$service" || true
    # After a start that was cut short, podman's name server does not end with the last container.
    names=/run/containers/networks/aardvark-dns/aardvark.pid
    if [[ -s $names ]]; then kill "$(<"$names")" 2>/dev/null || true; fi
    umount --quiet --lazy "$folder/storage/overlay" || true
    rm -rf --one-file-system "$folder"
}

# Whatever its settings, podman keeps the state of its networks here.
for shared in /run/containers /run/netns; do
    mkdir -p "$shared"
    mount -t tmpfs tmpfs "$shared"
done
ip link set lo up
# Job control keeps a Ctrl-C from the service, which the command needs for its own clean-up.
set -m
podman system service --time 0 "$DOCKER_HOST" </dev/null >"$folder/service.log" 2>&1 &
service=$!
set +m
trap finish EXIT
# With a trap, bash waits for the command to end before it acts on a signal.
trap : INT TERM HUP

until [[ -S ${DOCKER_HOST#unix://} ]]; do
    if ! kill -0 "$service" 2>/dev/null; then
        echo "error: the podman service did not start: $(cat "$folder/service.log")" >&2
        exit 3
    fi
    sleep 0.05
done
"$@"
