# A made-up kind with the schema features that the other CRDs lack.
# What matters: numbers, int-or-strings in a map and a list, and a record that keeps unknown fields beside its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                ratio: {type: number}
                count: {type: integer}
                limits: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
                ports: {type: array, items: {x-kubernetes-int-or-string: true}}
                plugin:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                config: {x-kubernetes-preserve-unknown-fields: true}
