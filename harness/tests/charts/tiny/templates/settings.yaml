apiVersion: v1
kind: ConfigMap
metadata: {name: tiny}
data: {colour: green}
