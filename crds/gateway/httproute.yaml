# An HTTPRoute with only the fields that the scenarios use.
# What matters: the server fills in defaults inside atomic lists, at every depth.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httproutes.gateway.networking.k8s.io
  annotations:
    # The API server refuses a CRD in a k8s.io group without this.
    api-approved.kubernetes.io: unapproved, a reduced schema for tests
spec:
  group: gateway.networking.k8s.io
  scope: Namespaced
  names: {kind: HTTPRoute, plural: httproutes}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                hostnames: {type: array, items: {type: string}}
                parentRefs:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      group: {type: string, default: gateway.networking.k8s.io}
                      kind: {type: string, default: Gateway}
                      name: {type: string}
                      sectionName: {type: string}
                rules:
                  type: array
                  default: [{matches: [{path: {type: PathPrefix, value: /}}]}]
                  items:
                    type: object
                    properties:
                      matches:
                        type: array
                        default: [{path: {type: PathPrefix, value: /}}]
                        items:
                          type: object
                          properties:
                            method: {type: string}
                            path:
                              type: object
                              default: {type: PathPrefix, value: /}
                              properties:
                                type: {type: string, default: PathPrefix, enum: [Exact, PathPrefix, RegularExpression]}
                                value: {type: string, default: /}
                      backendRefs:
                        type: array
                        items:
                          type: object
                          required: [name]
                          properties:
                            group: {type: string, default: ""}
                            kind: {type: string, default: Service}
                            name: {type: string}
                            port: {type: integer}
                            weight: {type: integer, default: 1}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
