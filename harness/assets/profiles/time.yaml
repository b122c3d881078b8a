source: hashicorp/time
package: terraform-provider-time
pinned: 0.14.0
helper: true
modules:
  waits:
    - {types: [time_sleep], with: create_duration, set: {create_duration: 2s}}
    - {types: [time_sleep], with: destroy_duration, set: {destroy_duration: 2s}}
