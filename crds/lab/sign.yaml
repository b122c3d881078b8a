# Has a map of strings inside an atomic list.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: signs.lab.test
spec:
  group: lab.test
  scope: Namespaced
  names: {kind: Sign, plural: signs}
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
                rows:
                  type: array
                  items:
                    type: object
                    properties:
                      tags: {type: object, additionalProperties: {type: string}}
