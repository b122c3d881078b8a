# verdict: pass
description: An expected error quotes a value that reads like a fault of the machine.
manifests: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {x: too many open files}}}}
steps: [{apply: {error: Invalid value}}]
