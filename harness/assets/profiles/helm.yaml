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
objects:
  ignored:
    - {kind: Secret, type: helm.sh/release.v1}
    - {kind: ConfigMap, metadata: {labels: {owner: helm}}}
    - {metadata: {annotations: {helm.sh/hook: "*"}}}
    # Helm marks all that comes from a template. The rest is from crds/, or is the namespace of `create_namespace`.
    - {metadata: {annotations: {meta.helm.sh/release-name: null}}}
  kept:
    - {metadata: {annotations: {helm.sh/resource-policy: keep}}}
  history_words: [.Release.Revision, .Release.IsInstall, .Release.IsUpgrade, "lookup "]
