source: hashicorp/helm
package: terraform-provider-helm
pinned: 3.1.2
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
  # Releases before 2.0 read only this one.
  KUBECONFIG: "{{ kubeconfig }}"
attach: kubernetes = { config_path = var.kubeconfig }
resources:
  helm_release:
    import_id: "{{ namespace }}/{{ name }}"
    makes:
      metadata:
        annotations:
          meta.helm.sh/release-name: "{{ name }}"
          meta.helm.sh/release-namespace: "{{ namespace }}"
    keeps_history_if: {reuse_values: true}
    # `disable_webhooks` is the provider's name for "no hooks".
    fresh_create: {disable_webhooks: true, wait: false}
    updates_from: {timeout: 7919}
    settings:
      lists: [set, set_list, set_sensitive, set_wo]
      record:
        kind: Secret
        type: helm.sh/release.v1
        metadata: {namespace: "{{ namespace }}", labels: {name: "{{ name }}", status: deployed}}
      packed: /data/release
      values: /config
objects:
  ignored:
    - {kind: Secret, type: helm.sh/release.v1}
    - {kind: ConfigMap, metadata: {labels: {owner: helm}}}
    - {metadata: {annotations: {helm.sh/hook: "*"}}}
    # Helm marks all that comes from a template. The rest is from crds/, or is the namespace of `create_namespace`.
    - {metadata: {annotations: {meta.helm.sh/release-name: null}}}
  kept:
    - {metadata: {annotations: {helm.sh/resource-policy: keep}}}
waits:
  - types: [helm_release]
    when: {/wait: true}
    kinds: [Deployment, StatefulSet, DaemonSet, Pod, PersistentVolumeClaim, Service]
    allows_unavailable: true
  - {types: [helm_release], when: {/wait: true, /wait_for_jobs: true}, kinds: [Job]}
modules:
  keep: [experiments, burst_limit]
  keep_empty: [kubernetes]
  disarm:
    - types: [helm_release, helm_template]
      unset:
        - postrender
        - repository_username
        - repository_password
        - repository_key_file
        - repository_cert_file
      urls: [repository, chart]
  dependencies: {switch: dependency_update, folder: chart, list: Chart.yaml}
  inherits: [HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy, NO_PROXY, no_proxy, SSL_CERT_FILE, SSL_CERT_DIR]
  helm_repositories: true
  needs_older_kubernetes: [no matches for kind]
  clusters: {named_by: [host, config_context, config_path], kubeconfig: config_path}
  next_change:
    - {types: [helm_release], argument: description, value: '"the next change"'}
  hooks:
    - {metadata: {annotations: {helm.sh/hook: "*"}}}
  revisions:
    - {kind: Secret, type: helm.sh/release.v1}
  namespaces:
    used: [/namespace]
    created:
      - {types: [helm_release], name: /namespace, when: {/create_namespace: true}}
