description: Annotating a Gateway that a manifest manages leaves its spec alone.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2726]
tags: [founding, gateway, field-manager]
crds: [gateway/gateway.yaml]
manifests:
  gateway:
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: edge}
    spec:
      gatewayClassName: public
      listeners: [{name: web, port: 80, protocol: HTTP}]
requires: {provider: hashicorp/kubernetes, version: ">=2.10.0", kubernetes: ">=1.21"}
steps:
  - apply: {name: create}
  - configure:
      hcl: |
        resource "kubernetes_annotations" "owner" {
          api_version = "gateway.networking.k8s.io/v1"
          kind        = "Gateway"
          metadata {
            name      = "edge"
            namespace = var.namespace
          }
          annotations = { owner = "platform" }
          depends_on  = [kubernetes_manifest.gateway]
        }
  - apply: {name: annotate}
  - assert: {object: gateway, has: {metadata: {annotations: {owner: platform}}}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.10.0"
    step: annotate
    check: succeeds
    message: 'spec: Required value'
    workaround: Give each resource that writes to the object a field_manager of its own.
    workaround_scenario: gateway/annotate-control
