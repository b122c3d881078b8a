description: A Service whose load balancer has an address can be read as a data source.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2807]
tags: [report]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  data "kubernetes_service_v1" "shop" {
    metadata {
      name      = "shop"
      namespace = var.namespace
    }
  }
  output "address" {
    value = data.kubernetes_service_v1.shop.status[0].load_balancer[0].ingress[0].ip
  }
steps:
  - create:
      object:
        apiVersion: v1
        kind: Service
        metadata: {name: shop}
        spec: {type: LoadBalancer, loadBalancerIP: 192.0.2.7, ports: [{port: 80}]}
  - assert:
      object: {apiVersion: v1, kind: Service, name: shop}
      contains: {status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}}
      within: 1m
  - apply: {name: read}
  - assert: {outputs: {address: 192.0.2.7}}
known_bugs:
  - provider: hashicorp/kubernetes
    version: "3.0.0"
    step: read
    check: succeeds
    message: ip_mode
