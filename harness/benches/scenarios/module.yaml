description: A module with a typed Deployment is applied, changed and destroyed.
module: ../peer/typed
variables: {name: worker, image: "example.invalid/worker:1"}
steps:
  - apply
  - configure: {variables: {image: "example.invalid/worker:2"}}
  - apply
