# verdict: pass
description: Addresses and volumes are held back each by its own key.
manifests:
  web: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
  data:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
skip_checks: [destroys]
steps:
  - simulate: {addresses: never, volumes: never}
  - create: web
  - create: data
  - assert: {object: data, has: {status: {phase: Pending}}}
  - simulate: {volumes: 1s}
  - assert: {object: data, has: {status: {phase: Bound}}, within: 1m}
  - assert: {object: web, lacks: [/status/loadBalancer/ingress]}
  - simulate: {addresses: ready}
  - assert: {object: web, contains: {status: {loadBalancer: {ingress: [{}]}}}, within: 1m}
