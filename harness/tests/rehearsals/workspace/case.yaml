# Only the selected workspace has the StatefulSet.
arguments: . --from 2.24.0 --to 2.25.1
answer: not-safe
risks: [replaced]
says:
  - "workspace prod"
  - "kubernetes_stateful_set_v1.db[0]"
