# verdict: error
description: A variable fails its own validation.
hcl: |
  variable "size" {
    default = 0
    validation {
      condition     = var.size > 0
      error_message = "Too small."
    }
  }
steps:
  - plan
