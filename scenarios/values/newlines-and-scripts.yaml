description: Line breaks and non-Latin text reach the object as they are.
tags: [basic, values]
manifests:
  settings:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      script: "#!/bin/sh\n\techo ready\n\n"
      windows: "first\r\nsecond"
      greeting: Привет, 世界, مرحبا 🌍
steps:
  - apply: {name: create, expect: create}
