# The folder patches an object that only the real cluster has.
arguments: . --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "Made up\n  storageclasses.storage.k8s.io/gp2"
