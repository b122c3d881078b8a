# Has a free-form object.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: panels.lab.test
spec:
  group: lab.test
  scope: Namespaced
  names: {kind: Panel, plural: panels}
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
                settings: {type: object, x-kubernetes-preserve-unknown-fields: true}
