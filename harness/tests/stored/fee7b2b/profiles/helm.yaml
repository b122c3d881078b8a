source: hashicorp/helm
package: terraform-provider-helm
pinned: 3.1.2
environment:
  KUBE_CONFIG_PATH: "{{ kubeconfig }}"
