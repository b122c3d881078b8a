run "create" {
  command = apply
  variables {
    image = "example.invalid/worker:1"
  }
}

run "plan_after_create" {
  command = plan
  variables {
    image = "example.invalid/worker:1"
  }
}

run "change" {
  command = apply
  variables {
    image = "example.invalid/worker:2"
  }
}

run "plan_after_change" {
  command = plan
  variables {
    image = "example.invalid/worker:2"
  }
}
