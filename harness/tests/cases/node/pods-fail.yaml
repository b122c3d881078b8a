# verdict: pass
description: A Job whose pods fail runs out of tries, whether they restart or not.
manifests:
  once: &job
    apiVersion: batch/v1
    kind: Job
    metadata: {name: once}
    spec:
      backoffLimit: 0
      template: {spec: {restartPolicy: Never, containers: &containers [{name: main, image: "example.invalid/job:1"}]}}
  again:
    <<: *job
    metadata: {name: again}
    spec: {backoffLimit: 1, template: {spec: {restartPolicy: OnFailure, containers: *containers}}}
skip_checks: [destroys]
steps:
  - simulate: {pods: fail}
  - create: once
  - create: again
  - assert: {object: once, contains: &failed {status: {conditions: [{type: Failed, reason: BackoffLimitExceeded}]}}, within: 1m}
  - assert: {object: again, contains: *failed, within: 1m}
