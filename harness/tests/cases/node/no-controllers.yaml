# verdict: pass
description: A scenario can ask for a cluster on which nothing writes a status, or makes an account.
requires: {controllers: false}
manifests:
  web: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
steps:
  - apply
  - assert: {object: web, lacks: [/status/loadBalancer/ingress]}
  - assert: {object: {apiVersion: v1, kind: ServiceAccount, name: default}, absent: true}
