description: To manage a custom resource, a user needs only its kind and the right to list CRDs.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1381]
tags: [report, user]
crds: [istio/virtualservice.yaml]
user:
  rules: [{apiGroups: [networking.istio.io], resources: [virtualservices], verbs: ["*"]}]
  cluster_rules: [{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list]}]
manifests:
  route: {apiVersion: networking.istio.io/v1beta1, kind: VirtualService, metadata: {name: shop}, spec: {hosts: [shop]}}
steps:
  - apply: {name: create}
