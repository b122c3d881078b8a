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
resources:
  kubernetes_manifest:
    manifests: manifest
    awaits:
      fields: [/wait/0/fields, /wait_for/fields]
      copy: object
      left_out:
        [status, metadata.uid, metadata.creationTimestamp, metadata.generation, metadata.resourceVersion,
         metadata.selfLink, metadata.managedFields]
  kubernetes_secret: &secret
    fields: {binary_data: /data, data_wo: /data, binary_data_wo: /data}
  kubernetes_secret_v1: *secret
  kubernetes_labels:
    object: &named {apiVersion: /api_version, kind: /kind, name: /metadata/0/name, namespace: /metadata/0/namespace}
    fields: {labels: /metadata/labels}
  kubernetes_annotations:
    object: *named
    fields:
      annotations: /metadata/annotations
      template_annotations: [/spec/template/metadata/annotations, /spec/jobTemplate/spec/template/metadata/annotations]
  kubernetes_env:
    object: *named
    fields:
      env:
        - /spec/template/spec/containers/*/env
        - /spec/template/spec/initContainers/*/env
        - /spec/jobTemplate/spec/template/spec/containers/*/env
        - /spec/jobTemplate/spec/template/spec/initContainers/*/env
  kubernetes_config_map_v1_data:
    object: {<<: *named, apiVersion: v1, kind: ConfigMap}
    fields: {data: /data}
  kubernetes_secret_v1_data:
    object: {<<: *named, apiVersion: v1, kind: Secret}
    fields: {data: /data}
  kubernetes_node_taint:
    object: {<<: *named, apiVersion: v1, kind: Node}
    fields: {taint: /spec/taints}
  data.kubernetes_resource:
    object: *named
    fields: {object: ""}
values:
  harmless: [immutable, manualSelector, optional]
  meaningful: [defaultAllowPrivilegeEscalation, storageClassName]
  unread:
    - metadata.annotations
    - metadata.labels
    - metadata.managedFields
    # The provider drops the labels that the server gives a Job.
    - kubernetes_job.spec.selector.match_labels
    - kubernetes_job_v1.spec.selector.match_labels
    # It also drops the volume of a Pod's token, and its mounts.
    - kubernetes_pod.spec.volume
    - kubernetes_pod.spec.container.volume_mount
    - kubernetes_pod.spec.init_container.volume_mount
    - kubernetes_pod_v1.spec.volume
    - kubernetes_pod_v1.spec.container.volume_mount
    - kubernetes_pod_v1.spec.init_container.volume_mount
waits:
  - types:
      [kubernetes_deployment, kubernetes_deployment_v1, kubernetes_stateful_set, kubernetes_stateful_set_v1,
       kubernetes_daemonset, kubernetes_daemon_set_v1]
    when: {/wait_for_rollout: true}
  - {types: [kubernetes_job, kubernetes_job_v1], when: {/wait_for_completion: true}}
  - types: [kubernetes_service, kubernetes_service_v1, kubernetes_ingress, kubernetes_ingress_v1]
    when: {/wait_for_load_balancer: true}
    only_on_create: true
  - types: [kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1]
    when: {/wait_until_bound: true}
    only_on_create: true
  - {types: [kubernetes_pod, kubernetes_pod_v1], when: {/target_state/0: null}, only_on_create: true}
  - {types: [kubernetes_manifest], when: {/wait/0/rollout: true}, kinds: [Deployment, StatefulSet, DaemonSet]}
modules:
  keep: [ignore_annotations, ignore_labels, experiments]
  waits:
    # Most often it waits for a status that only an operator writes.
    - {types: [kubernetes_manifest], unset: [wait, wait_for]}
  clusters: {named_by: [host, config_context, config_path], kubeconfig: config_path}
  reads_as: [HashiCorp, terraform-provider-kubernetes]
  needs_schema: [kubernetes_manifest]
  needs_older_kubernetes:
    - cannot select exact GV
    - no matches for kind
    - the server could not find the requested resource
    # From 1.24, a ServiceAccount's `default_secret_name` is empty.
    - "secret.secretName: Required value"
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
