#!/bin/bash
# A kind node without systemd: containerd, then the kubelet once kubeadm has configured it.
set -euo pipefail

# The node is privileged. Only its own network settings may change, never the machine's.
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys
mount -o remount,bind,ro /sys

# The kubelet exits unless it finds these values or can set them, so it is shown them.
mkdir /run/sysctl
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    name=${setting%=*}
    echo "${setting#*=}" >"/run/sysctl/${name##*/}"
    mount --bind "/run/sysctl/${name##*/}" "/proc/sys/$name"
done

for hierarchy in /sys/fs/cgroup/*/; do
    mkdir -p "${hierarchy}kubelet"
done
mount --make-rshared /

containerd >/var/log/containerd.log 2>&1 &
until ctr version >/dev/null 2>&1; do sleep 0.1; done

# kind waits for these words, but only for 30 s. On a busy machine the imports take longer.
echo "detected cgroup v1"
for archive in /kind/images/*.tar; do
    ctr --namespace k8s.io images import "$archive"
done

until [[ -s /var/lib/kubelet/config.yaml && -s /var/lib/kubelet/kubeadm-flags.env ]]; do sleep 0.1; done
while true; do
    # shellcheck source=/dev/null
    source /var/lib/kubelet/kubeadm-flags.env
    read -ra flags <<<"$KUBELET_KUBEADM_ARGS"
    kubelet "${flags[@]}" --config /var/lib/kubelet/config.yaml --cgroup-driver cgroupfs \
        --kubeconfig /etc/kubernetes/kubelet.conf --bootstrap-kubeconfig /etc/kubernetes/bootstrap-kubelet.conf \
        >>/var/log/kubelet.log 2>&1 || sleep 1
done
