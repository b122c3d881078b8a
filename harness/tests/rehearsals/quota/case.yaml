# A quota waits for its controller.
arguments: . --from 2.38.0 --to 3.1.0
answer: safe
says:
  - "1 of 1 tested"
