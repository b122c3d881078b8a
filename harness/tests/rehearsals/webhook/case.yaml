# The folder's own webhook has no server here.
arguments: . --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "3 of 3 tested"
