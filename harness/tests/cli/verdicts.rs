//! Each verdict and each exit code, from the real binary.

use crate::support::{CONFIG_MAP, Project};

fn bug(step: usize, check: &str, message: &str) -> String {
    format!(
        "known_bugs: [{{provider: hashicorp/kubernetes, version: '>=3.0.0', step: {step}, check: {check}, message: '{message}'}}]"
    )
}

#[test]
fn a_known_bug_must_match_in_step_check_and_message() {
    let project = Project::new();
    let wrong_action = |id, bug: String| {
        project.scenario(id, &format!("{CONFIG_MAP}steps: [{{plan: {{expect: update}}}}, plan]\n{bug}"))
    };
    wrong_action("same", bug(1, "expectation", "kubernetes_manifest.settings"));
    wrong_action("other-step", bug(2, "expectation", "kubernetes_manifest.settings"));
    wrong_action("other-check", bug(1, "live", "kubernetes_manifest.settings"));
    wrong_action("our-wording", bug(1, "expectation", "expected update"));
    let (finished, results) = project.run("");
    finished.exits(1).says("to look further: tfconform run other-step --provider hashicorp/kubernetes@3.1.0");
    assert!(!finished.text.contains('\x1b'), "a pipe got colours");
    assert_eq!(results.is("same", "known-bug 1 expectation")["provider"]["sha256"].as_str().unwrap().len(), 64);
    for id in ["other-step", "other-check", "our-wording"] {
        results.is(id, "fail 1 expectation");
    }
}

#[test]
fn fixed_and_unforeseen_unsupported_count_only_under_strict() {
    let project = Project::new();
    project.scenario("fixed", &format!("{CONFIG_MAP}steps: [plan]\n{}", bug(1, "succeeds", "boom")));
    project.scenario("passes", &format!("{CONFIG_MAP}steps: [{{plan: {{may_error: boom}}}}]"));
    project.scenario("foreseen", &format!("{CONFIG_MAP}requires: {{kubernetes: 1.30}}\nsteps: [plan]"));
    project.scenario("lacking", "hcl: resource \"kubernetes_nothing\" \"a\" {}\nsteps: [plan]");
    let (finished, results) = project.run("");
    finished.exits(0);
    results.is("fixed", "fixed");
    results.is("passes", "pass");
    assert_eq!(results.is("foreseen", "unsupported")["message"], "needs Kubernetes 1.30");
    results.is("lacking", "unsupported");

    let (finished, results) = project.run("--strict --no-snapshots fixed foreseen");
    finished.exits(1).says("End that entry's range");
    assert!(results.of("foreseen")["concerns"].is_null());
    project.tfconform("run --strict --no-snapshots passes lacking").exits(1).says("not explained by `requires`");
    project.tfconform("run foreseen").exits(2).says("everything selected is unsupported");
}

#[test]
fn the_scenarios_own_faults_are_errors() {
    let project = Project::new();
    project.scenario("patch", &format!("{CONFIG_MAP}steps: [{{patch: {{object: settings, merge: {{}}}}}}]"));
    project.scenario("reference", "hcl: output \"a\" { value = local.nothing }\nsteps: [plan]");
    project.scenario(
        "import",
        &format!("{CONFIG_MAP}steps: [apply, {{import: {{resource: settings, via: block}}}}, plan]"),
    );
    project.scenario("forget", &format!("{CONFIG_MAP}steps: [{{forget: settings}}]"));
    let (finished, results) = project.run("");
    finished.exits(3).says("cannot patch configmaps/settings").says("imported nothing");
    for id in ["patch", "reference", "import", "forget"] {
        results.is(id, "error");
    }
}

#[test]
fn a_provider_by_path_runs_and_a_broken_one_is_never_green() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [{{plan: {{may_error: plugin}}}}]"));
    project.scenario("no-engine-step", &format!("{CONFIG_MAP}steps: [{{create: settings}}]"));
    project.scenario("lacking", "hcl: resource \"kubernetes_nothing\" \"a\" {}\nsteps: [plan]");
    let (_, results) = project.run(&format!("--provider '{}'", project.provider("3.1.0").display()));
    assert!(results.is("plans", "pass")["provider"]["version"].is_null());
    results.is("lacking", "fail 1 succeeds");

    project.write("text", "not a program");
    let (finished, results) = project.run("--provider /bin/true --provider ./text");
    finished.exits(1);
    assert!(results.0.iter().all(|result| result["verdict"] == "fail"), "{}", finished.text);
}

#[test]
fn an_outcome_that_varies_fails_the_run() {
    let project = Project::new();
    let marker = project.path("marker").display().to_string();
    let hcl = format!(
        r#"hcl: |
  resource "kubernetes_config_map_v1" "once" {{
    metadata {{ name = fileexists("{marker}") ? "Not Valid" : "valid" }}
    provisioner "local-exec" {{
      when    = destroy
      command = "touch '{marker}'"
    }}
  }}
"#
    );
    project.scenario("once", &format!("{hcl}steps: [apply]\n{}", bug(1, "succeeds", "RFC 1123")));
    let finished = project.tfconform("run --repeat 2 --jobs 1 --fresh-provider");
    finished.exits(1).says("the outcome varies over 2 runs: fixed, known-bug");
}

#[rstest::rstest]
#[case("run nothing-like-this", "nothing is selected")]
#[case("run --tag nothing", "nothing is selected")]
#[case("run istio --provider ./missing", "not a version and not a file")]
#[case("run istio --provider 2.1.0", "has no terraform-provider-kubernetes 2.1.0")]
#[case("run istio --provider someone/else@1.0.0", "no profile")]
#[case("run istio --engine /bin/true", "neither OpenTofu nor Terraform")]
#[case("run istio --update", "--snapshots")]
#[case("run --shard 3/2", "from 1 to N")]
#[case("run --jobs 0", "--jobs")]
#[case("run --suite nowhere", "not a suite")]
fn bad_usage_is_refused(#[case] arguments: &str, #[case] cause: &str) {
    Project::new().tfconform(arguments).exits(2).says(cause);
}

#[test]
fn an_engine_that_is_too_old_is_no_fault_of_the_provider() {
    let project = Project::new();
    project.scenario("ancient", &format!("{CONFIG_MAP}steps: [{{use: terraform@0.13.7}}, apply]"));
    let steps = "steps: [{use: terraform}, apply, {use: terraform@1.3.9}, plan]";
    project.scenario("downgrade", &format!("{CONFIG_MAP}{steps}"));
    for (flags, downgrade) in [("", "a newer release wrote"), ("--engine terraform@0.13.7", "0.15.3")] {
        let (_, results) = project.run(flags);
        for (id, reason) in [("ancient", "0.15.3"), ("downgrade", downgrade)] {
            assert!(results.is(id, "unsupported")["message"].as_str().unwrap().contains(reason), "{id} {flags}");
        }
    }
}
