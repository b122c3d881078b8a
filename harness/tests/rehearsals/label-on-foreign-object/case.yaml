# A label changes on an object that the folder only patches.
arguments: before --changed after --from 2.38.0 --to 3.1.0
answer: not-safe
risks: [changed]
says:
  - "kubernetes_labels.default"
  - "\"privileged\" → \"restricted\""
