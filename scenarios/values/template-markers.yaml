description: Text that looks like a Terraform template reaches the object as it is.
tags: [basic, smoke, values]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      interpolation: "${HOME} and $${HOME}"
      directive: "%{ if ready }go%{ endif } and %%{ raw }"
      quoting: 'a "quote" and a \backslash'
steps:
  - apply: {name: create, expect: create}
