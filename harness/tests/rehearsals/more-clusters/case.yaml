# Four clusters have a namespace of the same name: two by `for_each`, and two by a module's own provider block.
arguments: . --from 3.0.1 --to 3.1.0
answer: safe
says:
  - "4 of 4 tested"
