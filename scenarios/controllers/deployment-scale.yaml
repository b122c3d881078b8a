description: What the controller writes to a running Deployment is no drift, and survives a change of replicas.
tags: [controllers, deployment]
requires: {controllers: true}
manifests:
  web:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      annotations: {example.com/team: shop}
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
              command: [sleep, "3600"]
steps:
  - apply: {name: create}
  # Long enough for a node to pull the image.
  - assert: {object: web, has: {status: {availableReplicas: 1}}, within: 2m}
  - plan: {name: running, expect: no-op}
  - edit:
      web: [{op: replace, path: /spec/replicas, value: 2}]
  - apply: {name: scale, expect: update}
  - assert:
      object: web
      has:
        metadata:
          annotations: {deployment.kubernetes.io/revision: "1"}
        status: {availableReplicas: 2}
      within: 2m
