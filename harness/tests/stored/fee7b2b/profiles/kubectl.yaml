source: alekc/kubectl
package: terraform-provider-kubectl
pinned: 2.1.3
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
manifest:
  resource: kubectl_manifest
  field_manager: kubectl
  import_id: "{{ apiVersion }}//{{ kind }}//{{ name }}{% if namespace %}//{{ namespace }}{% endif %}"
  # The provider's default is a client-side apply, which has no field manager to choose.
  body: |
    yaml_body = yamlencode({{ manifest }})
    wait_for_rollout = false
    {%- if field_manager %}
    server_side_apply = true
    field_manager     = {{ field_manager }}
    force_conflicts   = {{ force }}
    {%- endif %}
