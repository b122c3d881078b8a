apiVersion: apps/v1
kind: Deployment
metadata: {name: "{{ .Release.Name }}"}
spec:
  selector: {matchLabels: {role: "{{ .Release.Name }}"}}
  template:
    metadata: {labels: {role: "{{ .Release.Name }}"}}
    spec:
      containers: [{name: main, image: "{{ .Values.image }}"}]
