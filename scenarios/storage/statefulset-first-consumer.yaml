description: A StatefulSet rolls out though its claim's class binds only on first use.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2627]
tags: [report, wait]
requires: {provider: hashicorp/kubernetes, version: ">=2.7.0"}
hcl: |
  resource "kubernetes_stateful_set_v1" "worker" {
    metadata {
      name      = "worker"
      namespace = var.namespace
    }
    spec {
      service_name = "worker"
      volume_claim_template {
        metadata {
          name = "books"
        }
        spec {
          storage_class_name = "late-${var.namespace}"
          access_modes = ["ReadWriteOnce"]
          resources {
            requests = { storage = "1Gi" }
          }
        }
      }
      selector {
        match_labels = { role = "worker" }
      }
      template {
        metadata {
          labels = { role = "worker" }
        }
        spec {
          container {
            name  = "main"
            image = "registry.k8s.io/pause:3.10"
          }
        }
      }
    }
  }
steps:
  - create:
      object:
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: "late-${var.namespace}"}
        provisioner: kubernetes.io/no-provisioner
        volumeBindingMode: WaitForFirstConsumer
  - create:
      object:
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: "disk-${var.namespace}"}
        spec:
          storageClassName: late-${var.namespace}
          capacity: {storage: 1Gi}
          accessModes: [ReadWriteOnce]
          hostPath: {path: /mnt/books}
  - apply: {name: create}
