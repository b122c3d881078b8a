# A Gateway with only the fields that the scenarios use.
# What matters: `spec` is required, `listeners` is a keyed list with defaults, and there is a CEL rule.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gateways.gateway.networking.k8s.io
  annotations:
    # The API server refuses a CRD in a k8s.io group without this.
    api-approved.kubernetes.io: unapproved, a reduced schema for tests
spec:
  group: gateway.networking.k8s.io
  scope: Namespaced
  names: {kind: Gateway, plural: gateways}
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
              required: [gatewayClassName, listeners]
              properties:
                gatewayClassName: {type: string}
                listeners:
                  type: array
                  maxItems: 64
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  x-kubernetes-validations:
                    - rule: self.all(listener, listener.protocol != 'TCP' || !has(listener.hostname))
                      message: a TCP listener has no hostname
                  items:
                    type: object
                    required: [name, port, protocol]
                    properties:
                      name: {type: string, maxLength: 253}
                      hostname: {type: string, maxLength: 253}
                      port: {type: integer}
                      protocol: {type: string, maxLength: 255}
                      allowedRoutes:
                        type: object
                        default: {namespaces: {from: Same}}
                        properties:
                          namespaces:
                            type: object
                            default: {from: Same}
                            properties:
                              from: {type: string, default: Same, enum: [All, Selector, Same]}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
