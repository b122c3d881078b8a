# verdict: fail 3 live
# says: data.z
description: Two fields are wrong, and only one is a known bug.
manifests: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: "1", z: "1"}}}
steps: [apply, {patch: {object: a, merge: {data: {x: "2", z: "2"}}}}, {apply: {refresh: false}}]
known_bugs: [{provider: hashicorp/kubernetes, version: ">=3.0.0", step: 3, check: live, message: data.x}]
