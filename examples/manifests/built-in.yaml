apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {team: shop}}
data: {colour: green, size: large}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {role: web}
  ports:
    - {name: http, port: 80, targetPort: 8080}
    - {name: admin, port: 81}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {role: web}}
  ingress:
    - from: [{podSelector: {matchLabels: {role: edge}}}, {namespaceSelector: {matchLabels: {team: ops}}}]
      ports: [{port: 80}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 1
  selector: {matchLabels: {role: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: budget}
spec:
  hard: {requests.cpu: 500m, pods: "4"}
