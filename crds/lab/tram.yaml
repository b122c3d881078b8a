# Has a list whose items have a free-form object.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trams.lab.test
spec:
  group: lab.test
  scope: Namespaced
  names: {kind: Tram, plural: trams}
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
                cars:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      cargo: {type: object, x-kubernetes-preserve-unknown-fields: true}
