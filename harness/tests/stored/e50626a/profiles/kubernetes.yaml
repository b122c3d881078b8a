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
    - types: [kubernetes_deployment, kubernetes_deployment_v1]
      set: {wait_for_rollout: false}
    - types: [kubernetes_stateful_set, kubernetes_stateful_set_v1, kubernetes_daemonset, kubernetes_daemon_set_v1]
      version: ">=2.0.0"
      set: {wait_for_rollout: false}
    - types: [kubernetes_job, kubernetes_job_v1]
      set: {wait_for_completion: false}
    - types: [kubernetes_service, kubernetes_service_v1]
      version: ">=2.0.0"
      set: {wait_for_load_balancer: false}
    - types: [kubernetes_ingress, kubernetes_ingress_v1]
      unset: [wait_for_load_balancer]
    - types: [kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1]
      set: {wait_until_bound: false}
    - types: [kubernetes_namespace, kubernetes_namespace_v1]
      unset: [wait_for_default_service_account]
    - types: [kubernetes_secret, kubernetes_secret_v1]
      version: ">=2.15.0"
      with: type
      set: {wait_for_service_account_token: false}
    - types: [kubernetes_pod, kubernetes_pod_v1]
      version: ">=2.23.0"
      set: {target_state: [Pending]}
    - types: [kubernetes_manifest]
      unset: [wait, wait_for]
  namespaces:
    used: [/metadata/0/namespace, /manifest/metadata/namespace]
    created:
      - {types: [kubernetes_namespace, kubernetes_namespace_v1], name: /metadata/0/name}
      - {types: [kubernetes_manifest], name: /manifest/metadata/name, when: {/manifest/kind: Namespace}}
