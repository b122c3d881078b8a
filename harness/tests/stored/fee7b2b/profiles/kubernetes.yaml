source: hashicorp/kubernetes
package: terraform-provider-kubernetes
pinned: 3.1.0
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
config:
  - version: 2.4.0..2.5.1
    hcl: |
      experiments {
        manifest_resource = true
      }
manifest:
  resource: kubernetes_manifest
  field_manager: Terraform
  import_id: "apiVersion={{ apiVersion }},kind={{ kind }},{% if namespace %}namespace={{ namespace }},{% endif %}name={{ name }}"
  body: |
    manifest = {{ manifest }}
    {%- if field_manager %}
    field_manager {
      name            = {{ field_manager }}
      force_conflicts = {{ force }}
    }
    {%- endif %}
