# A VirtualService with only the HTTP routing that the scenarios use.
# What matters: a `uri` match takes at most one of exact, prefix and regex (oneOf), and `http` is an atomic list.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: virtualservices.networking.istio.io
spec:
  group: networking.istio.io
  scope: Namespaced
  names: {kind: VirtualService, plural: virtualservices}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                hosts: {type: array, items: {type: string}}
                gateways: {type: array, items: {type: string}}
                http:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      timeout: {type: string}
                      match:
                        type: array
                        items:
                          type: object
                          properties:
                            port: {type: integer}
                            uri:
                              type: object
                              properties:
                                exact: {type: string}
                                prefix: {type: string}
                                regex: {type: string}
                              oneOf:
                                - not: {anyOf: [{required: [exact]}, {required: [prefix]}, {required: [regex]}]}
                                - required: [exact]
                                - required: [prefix]
                                - required: [regex]
                      route:
                        type: array
                        items:
                          type: object
                          required: [destination]
                          properties:
                            weight: {type: integer}
                            destination:
                              type: object
                              required: [host]
                              properties:
                                host: {type: string}
                                subset: {type: string}
                                port: {type: object, properties: {number: {type: integer}}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
