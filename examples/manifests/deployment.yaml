apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  selector: {matchLabels: {role: worker}}
  template:
    metadata: {labels: {role: worker}}
    spec:
      containers:
        - name: main
          image: example.invalid/worker:1
          env:
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: worker, key: token}}}
            - {name: MODE, value: quiet}
