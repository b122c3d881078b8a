# verdict: fail 1 succeeds
# says: <secret>
description: A Secret's value has a no-break space.
manifests:
  s: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: "LEAK41\u00a0nbsp"}}
steps: [apply]
