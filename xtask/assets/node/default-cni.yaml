# kind creates whatever this file holds. One node needs no network daemon.
apiVersion: v1
kind: ConfigMap
metadata: {name: static-cni, namespace: kube-system}
