source: alekc/kubectl
package: terraform-provider-kubectl
pinned: 2.1.3
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
attach: config_path = var.kubeconfig
resources:
  kubectl_manifest:
    leaves_objects_if: {apply_only: true}
    manifests: yaml_body
manifest:
  resource: kubectl_manifest
  field_manager: kubectl
  import_id: "{{ apiVersion }}//{{ kind }}//{{ name }}{% if namespace %}//{{ namespace }}{% endif %}"
  # The provider's default is a client-side apply, which has no field manager to choose.
  body: |
    yaml_body = yamlencode({{ manifest }})
    wait_for_rollout = false
    {%- if computed_fields %}
    ignore_fields = {{ computed_fields }}
    {%- endif %}
    {%- if field_manager %}
    server_side_apply = true
    field_manager     = {{ field_manager }}
    force_conflicts   = {{ force }}
    {%- endif %}
waits:
  - {types: [kubectl_manifest], when: {/wait_for_rollout: true}, kinds: [Deployment, StatefulSet, DaemonSet]}
modules:
  keep: [apply_retry_count]
  outside:
    # Its target may be a URL, and it may run plugins.
    - {type: kubectl_kustomize_documents}
  waits:
    # Most often it waits for a status that only an operator writes.
    - {types: [kubectl_manifest], unset: [wait_for]}
  clusters: {named_by: [host, config_context, config_path], kubeconfig: config_path}
  needs_older_kubernetes: [isn't valid for cluster]
  next_change:
    - types: [kubectl_manifest]
      argument: yaml_body
      # The provider waits for a workload's status to change, so a workload gets new pods.
      value: >-
        try([for it in [yamldecode(old)] : contains(["Deployment", "StatefulSet", "DaemonSet"], it.kind)
        ? yamlencode(merge(it, {spec = merge(it.spec, {template = merge(it.spec.template,
        {metadata = merge(it.spec.template.metadata,
        {annotations = merge(try(it.spec.template.metadata.annotations, {}), {tfconform = "next"})})})})}))
        : yamlencode(merge(it, {metadata = merge(it.metadata,
        {annotations = merge(try(it.metadata.annotations, {}), {tfconform = "next"})})}))][0], old)
  namespaces:
    used: [/namespace]
    created:
      - {types: [kubectl_manifest], name: /name, when: {/kind: Namespace}}
