source: hashicorp/null
package: terraform-provider-null
pinned: 3.3.0
helper: true
