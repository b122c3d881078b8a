# verdict: fail 1 sends
# says: configmaps/right does not exist
description: A yaml_body with two documents is applied whole, or refused.
links: [https://github.com/alekc/terraform-provider-kubectl/issues/146, https://github.com/gavinbunney/terraform-provider-kubectl/issues/52]
requires: {provider: alekc/kubectl}
hcl: |
  resource "kubectl_manifest" "pair" {
    yaml_body = join("---\n", [for name in ["left", "right"] :
      yamlencode({ apiVersion = "v1", kind = "ConfigMap", metadata = { name = name, namespace = var.namespace } })
    ])
  }
steps:
  - apply
