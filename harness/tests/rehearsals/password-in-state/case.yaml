# A password from the state is a part of a value that changes.
arguments: old --changed new --from 3.1.0 --state state.json
answer: not-safe
risks: [changed]
says:
  - "its pods would restart"
hides: [Tr0ub4dor, UNUSED-ATTR]
