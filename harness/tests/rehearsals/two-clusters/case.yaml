# Two clusters have a namespace of the same name.
arguments: . --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "2 of 2 tested"
