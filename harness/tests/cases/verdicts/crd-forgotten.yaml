# verdict: error
# says: `crds:`
description: The scenario never installs its object's CRD.
manifests: {w: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}}
steps: [apply]
