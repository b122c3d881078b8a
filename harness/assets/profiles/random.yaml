source: hashicorp/random
package: terraform-provider-random
pinned: 3.9.0
helper: true
