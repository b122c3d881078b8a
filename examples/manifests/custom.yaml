apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  project: default
  destination: {namespace: shop}
  sources:
    - repoURL: https://example.invalid/charts
      chart: shop
      helm: {valuesObject: {replicas: 2, hosts: [shop.example.com]}}
    - {repoURL: https://example.invalid/values, ref: values}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {type: Exact, value: /cart}}]
      backendRefs: [{name: cart, port: 80, weight: 3}]
    - backendRefs: [{name: shop, port: 80}]
