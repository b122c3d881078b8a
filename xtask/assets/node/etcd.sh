#!/bin/sh
# Debian's etcd is 3.5, and newer releases of kubeadm spell two of its flags as 3.6 does.
for flag; do
    shift
    case $flag in
    --feature-gates=InitialCorruptCheck=true) flag=--experimental-initial-corrupt-check=true ;;
    --watch-progress-notify-interval=*) flag=--experimental-${flag#--} ;;
    esac
    set -- "$@" "$flag"
done
exec /usr/bin/etcd "$@"
