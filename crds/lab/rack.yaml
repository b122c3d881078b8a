# Has a list in a list, whose items have a field of no type.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: racks.lab.test
spec:
  group: lab.test
  scope: Namespaced
  names: {kind: Rack, plural: racks}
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
                shelves:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      bins:
                        type: array
                        items:
                          type: object
                          properties:
                            id: {type: string}
                            content: {x-kubernetes-preserve-unknown-fields: true}
