source: hashicorp/tls
package: terraform-provider-tls
pinned: 4.3.0
helper: true
modules:
  outside:
    - {type: tls_certificate, with: url}
