apiVersion: example.com/v1
kind: Gadget
metadata: {name: probe}
spec:
  ratio: 1.5
  count: 3
  limits: {cpu: 1, memory: 1Gi}
  ports: [80, 443]
  plugin: {name: cache}
  config: {retries: 2, hosts: [a]}
