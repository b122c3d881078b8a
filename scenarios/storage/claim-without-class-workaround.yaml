description: A claim that is written as a manifest keeps its empty storage class name.
tags: [workaround]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
manifests:
  books:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: books}
    spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
steps:
  - apply
  - assert: {object: books, has: {spec: {storageClassName: ""}}}
