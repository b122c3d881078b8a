description: A certificate request can gain an annotation.
tags: [found]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0", kubernetes: ">=1.19"}
hcl: |
  resource "kubernetes_certificate_signing_request_v1" "client" {
    metadata {
      name = "client-${var.namespace}"
    }
    spec {
      signer_name = "kubernetes.io/kube-apiserver-client"
      usages      = ["client auth"]
      # Its key was never kept.
      request = <<-PEM
        -----BEGIN CERTIFICATE REQUEST-----
        MIHTMHsCAQAwGTEXMBUGA1UEAwwObm9ib2R5LmludmFsaWQwWTATBgcqhkjOPQIB
        BggqhkjOPQMBBwNCAAT4x9nsKIi7MRdaavmXPZnI1pk8rTpsbpn1U4g21MTq6VXS
        g+jJ5JJmf9T/Rn2lX3aQoeXMBOfP3uC1SGnomPALoAAwCgYIKoZIzj0EAwIDSAAw
        RQIgXlLiV/cZ0G1oF123WKRNSsBBLZSaZGhsAvtX6AZEu2QCIQD8YYDxLByIQErt
        xEmb4sMZ8md5bus5ZI7C3iCJErJC+w==
        -----END CERTIFICATE REQUEST-----
      PEM
    }
  }
steps:
  - apply
  - edit:
      kubernetes_certificate_signing_request_v1.client:
        - {op: add, path: /metadata/0/annotations, value: {team: shop}}
  - apply: {name: change, expect: [update, replace]}
known_bugs:
  - provider: hashicorp/kubernetes
    version: ">=2.7.0"
    step: change
    check: succeeds
    message: doesn't support update
