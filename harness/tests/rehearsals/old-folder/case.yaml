# The folder uses an API that Kubernetes no longer has, and a file on its owner's machine.
arguments: . --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "It ran on Kubernetes 1.21"
  - "var.docker_config (main.tf:1)"
  - "2 of 2 tested"
