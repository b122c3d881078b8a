# Has a field for a number that need not be whole.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scales.lab.test
spec:
  group: lab.test
  scope: Namespaced
  names: {kind: Scale, plural: scales}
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
                tolerance: {type: number}
