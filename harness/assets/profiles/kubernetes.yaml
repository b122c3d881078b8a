source: hashicorp/kubernetes
package: terraform-provider-kubernetes
pinned: 3.1.0
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
  # Releases before 2.0 read only this one, and call http://localhost without it.
  KUBE_CONFIG: "{{ kubeconfig }}"
reads_only_openapi_types: true
attach: config_path = var.kubeconfig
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
    {%- if computed_fields %}
    computed_fields = {{ computed_fields }}
    {%- endif %}
    {%- if field_manager %}
    field_manager {
      name            = {{ field_manager }}
      force_conflicts = {{ force }}
    }
    {%- endif %}
modules:
  keep: [ignore_annotations, ignore_labels, experiments]
  waits:
    # Most often it waits for a status that only an operator writes.
    - {types: [kubernetes_manifest], unset: [wait, wait_for]}
  clusters: {named_by: [host, config_context, config_path], kubeconfig: config_path}
  reads_as: [HashiCorp, terraform-provider-kubernetes]
  needs_schema: [kubernetes_manifest]
  next_change:
    - types: [kubernetes_manifest]
      argument: manifest
      value: >-
        merge(old, {metadata = merge(old.metadata,
        {annotations = merge(try(old.metadata.annotations, {}), {tfconform = "next"})})})
    - {types: [kubernetes_annotations], argument: annotations, value: 'merge(old, {tfconform = "next"})'}
    - {types: [kubernetes_labels], argument: labels, value: 'merge(old, {tfconform = "next"})'}
    - types: [kubernetes_config_map_v1_data, kubernetes_secret_v1_data]
      argument: data
      value: merge(old, {tfconform = "next"})
    - types: [kubernetes_env, kubernetes_node_taint]
    - {block: metadata, argument: annotations, value: 'merge(old, {tfconform = "next"})'}
  namespaces:
    used: [/metadata/0/namespace, /manifest/metadata/namespace]
    created:
      - {types: [kubernetes_namespace, kubernetes_namespace_v1], name: /metadata/0/name}
      - {types: [kubernetes_manifest], name: /manifest/metadata/name, when: {/manifest/kind: Namespace}}
