source: hashicorp/time
package: terraform-provider-time
pinned: 0.14.0
helper: true
