# An Application as Argo CD 2.7 knows it, with only the fields that the scenarios use.
# What matters: every field under `sources` has a fixed type.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.argoproj.io
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [metadata, spec]
          properties:
            metadata: {type: object}
            spec:
              type: object
              required: [destination, project]
              properties:
                project: {type: string}
                destination:
                  type: object
                  properties:
                    namespace: {type: string}
                    server: {type: string}
                sources:
                  type: array
                  items:
                    type: object
                    required: [repoURL]
                    properties:
                      repoURL: {type: string}
                      targetRevision: {type: string}
                      chart: {type: string}
                      path: {type: string}
                      ref: {type: string}
                      helm:
                        type: object
                        properties:
                          releaseName: {type: string}
                          valueFiles: {type: array, items: {type: string}}
                syncPolicy:
                  type: object
                  properties:
                    syncOptions: {type: array, items: {type: string}}
                    automated:
                      type: object
                      properties:
                        prune: {type: boolean}
                        selfHeal: {type: boolean}
