# A made-up value decides the instances, and a CRD has no schema.
arguments: . --from 2.38.0 --to 3.1.0
answer: review
says:
  - "var.teams (main.tf:1): was made up, and decides how many instances"
  - "widgets.lab.example was made up, without its real schema"
  - "no instance with these inputs\n    kubernetes_secret_v1.off"
