//! Each of the six checks is tripped by a real run, and `live` stays quiet where any client would get the same.

use std::sync::LazyLock;

use crate::support::{CONFIG_MAP, Project, Results};

const SERVICE: &str = "manifests:
  web:
    apiVersion: v1
    kind: Service
    metadata: {name: web, labels: {tier: front}}
    spec: {internalTrafficPolicy: Local, clusterIP: IP, ports: [{port: 80}]}
";

/// Drops a field that has a default, one that the server keeps, and one that another manager holds too.
const DROPS: &str = "steps:
  - apply
  - patch: {object: web, manager: other, apply: {metadata: {labels: {tier: front, owner: other}}}}
  - edit:
      web: [{op: remove, path: /spec/internalTrafficPolicy}, {op: remove, path: /spec/clusterIP}, {op: remove, path: /metadata/labels}]
  - apply: {skip_checks: [converges]}
  - assert: {object: web, has: {metadata: {labels: {tier: front, owner: other}}, spec: {internalTrafficPolicy: Cluster, clusterIP: IP}}}
";

static RESULTS: LazyLock<Results> = LazyLock::new(|| {
    let project = Project::new();
    let on_config_map = |id, steps: &str| project.scenario(id, &format!("{CONFIG_MAP}steps:\n{steps}"));
    on_config_map("succeeds", "- create: settings\n- apply");
    on_config_map(
        "in-place",
        "- apply\n- edit: {settings: [{op: replace, path: /metadata/name, value: other}]}\n- apply: {expect: update}",
    );
    on_config_map("expectation", "- apply: {expect: update}");
    on_config_map("missing-error", "- plan: {error: refused}");
    on_config_map("assert", "- create: settings\n- assert: {object: settings, has: {data: {colour: red}}}");
    on_config_map(
        "live",
        "- apply\n- patch: {object: settings, merge: {data: {colour: red}}}\n- apply: {refresh: false}",
    );
    on_config_map("meanwhile", "- apply: {meanwhile: [{delete: settings}], after: 1h}");
    on_config_map("fault", "- fault: {on: delete, status: 500}\n- plan");
    let stamp = "resource \"kubernetes_config_map_v1\" \"now\" {
    metadata { name = var.namespace }
    data = { at = uuid() }
  }";
    project.scenario("converges", &format!("hcl: |\n  {stamp}\nsteps: [apply]"));
    on_config_map("destroys", "- apply\n- fault: {on: delete, status: 404}\n- destroy");
    project.scenario("quiet", &format!("{SERVICE}{DROPS}").replace("clusterIP: IP", "clusterIP: 10.96.0.41"));
    let beside_hcl = format!("{SERVICE}hcl: output \"one\" {{ value = 1 }}\n{DROPS}");
    project.scenario("quiet-beside-hcl", &beside_hcl.replace("clusterIP: IP", "clusterIP: 10.96.0.42"));
    project.scenario(
        "left-over",
        "manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {keep: a, drop: b}}
hcl: output \"one\" { value = 1 }
steps:
  - apply
  - edit: {settings: [{op: replace, path: /data/drop, value: null}]}
  - apply",
    );
    let (finished, results) = project.run("");
    finished.exits(1);
    results
});

#[rstest::rstest]
#[case("succeeds", "fail 2 succeeds", "already exists")]
#[case("in-place", "fail 3 in-place", "kubernetes_manifest.settings would be replaced")]
#[case("expectation", "fail 1 expectation", "expected update for kubernetes_manifest.settings, but the plan is create")]
#[case("missing-error", "fail 1 expectation", "but the step succeeded")]
#[case("assert", "fail 2 expectation", "data.colour is \"green\", not \"red\"")]
#[case("meanwhile", "fail 1 expectation", "`meanwhile` never ran")]
#[case("fault", "fail 2 expectation", "never fired")]
#[case("live", "fail 3 live", "data.colour is \"red\"")]
#[case("left-over", "fail 3 live", "data.drop is still \"b\"")]
#[case("converges", "fail 1 converges", "would update kubernetes_config_map_v1.now")]
#[case("destroys", "fail 3 destroys", "configmaps/settings is still there")]
fn a_real_run_trips_the_check(#[case] id: &str, #[case] outcome: &str, #[case] cause: &str) {
    let message = RESULTS.is(id, outcome)["message"].as_str().unwrap();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn live_is_quiet_on_a_default_a_kept_field_and_another_managers_field() {
    RESULTS.is("quiet", "pass");
    RESULTS.is("quiet-beside-hcl", "pass");
}
