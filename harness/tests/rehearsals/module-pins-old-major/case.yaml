# A submodule allows only the old major version.
arguments: . --from 2.38.0 --to 3.1.0
answer: not-safe
risks: [ruled-out]
says:
  - "team/main.tf:3: allows only \"~> 2.10\""
  - "use kubernetes_namespace_v1"
