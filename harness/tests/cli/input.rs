//! Files as people save them, and values that must reach the engine and the cluster unchanged.

use serde_json::{Map, Value, json};

use crate::support::{CONFIG_MAP, Project};

const CRDS: &str = "\u{feff}---
# As `kubectl get crds -o yaml` prints them.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: bags.input.test, uid: 4c0b5a0e-0000-4000-8000-000000000000, resourceVersion: '7', generation: 1}
    spec:
      group: input.test
      scope: Namespaced
      names: {kind: Bag, plural: bags}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    status: {storedVersions: [v1]}
---
";

#[test]
fn an_untidy_file_gives_the_same_transcript_as_a_clean_one() {
    let project = Project::new();
    project.write("crds/bags.yml", CRDS.replace('\n', "\r\n"));
    let rest =
        "crds: [bags.yml]\nfiles:\n  note: |\n    text\nhcl: |\n  output \"note\" {\n    value = file(\"note\")\n  }\n";
    let asserts = "{assert: {object: bag, has: {spec: {mode: 493, size: 1000, large: 9007199254740993}}}}, {assert: {outputs: {note: \"text\\n\"}}}";
    project.scenario(
        "clean",
        &format!("{rest}manifests:\n  bag: {{apiVersion: input.test/v1, kind: Bag, metadata: {{name: bag}}, spec: {{mode: 493, size: 1000, large: 9007199254740993}}}}\nsteps: [{{apply: {{expect: create}}}}, {asserts}]"),
    );
    let untidy = format!(
        "\u{feff}---\n# A comment.\ndescription: Untidy.\nrequires: {{kubernetes: [1.30, 1.34], version: v3.1.0}}\n{rest}manifests:
  bag:
    <<: {{apiVersion: input.test/v1, kind: Bag}}
    metadata: {{name: &name bag, uid: abc, resourceVersion: '9', creationTimestamp: 2026-01-01T00:00:00Z}}
    spec: {{mode: 0755, size: 1e3, large: 9007199254740993}}  # as kubectl reads them
    status: {{seen: *name}}
steps: [{{apply: {{<<: {{expect: create}}}}}}, {asserts}]\n"
    );
    project.write("scenarios/untidy.yml", untidy.replace('\n', "\r\n"));
    let (_, results) = project.run("");
    assert_eq!(results.is("untidy", "pass")["transcript"], results.is("clean", "pass")["transcript"]);
}

#[test]
fn json_as_python_writes_it_reaches_the_cluster() {
    let project = Project::new();
    let manifest =
        r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"face": "\ud83d\ude00"}}"#;
    project.scenario(
        "json",
        &format!("manifests: {{a: {manifest}}}\nsteps: [apply, assert: {{object: a, has: {{data: {{face: 😀}}}}}}]"),
    );
    project.run("").1.is("json", "pass");
}

fn any_text(random: &mut fastrand::Rng) -> String {
    let parts = [
        "$", "%", "{", "}", "${", "%{", "$${", "~", "\"", "\\", "\n", "\r", "\t", "\u{1}", "\u{7f}", " ", "#", "//",
        "a", "for", "null", "é", "語", "🙂", "\\u0041",
    ];
    (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect()
}

fn any_value(random: &mut fastrand::Rng, depth: usize) -> Value {
    match random.usize(..if depth == 0 { 6 } else { 9 }) {
        0 => [Value::Null, true.into(), false.into()][random.usize(..3)].clone(),
        1 => (random.i64(..) >> random.u32(..64)).into(),
        2 => (f64::from(random.i32(..)) / 1024.0 + 1.0 / 4096.0).into(),
        3..6 => any_text(random).into(),
        6 => (0..random.usize(..4)).map(|_| any_value(random, depth - 1)).collect(),
        _ => (0..random.usize(..4))
            .map(|_| (any_text(random), any_value(random, depth - 1)))
            .collect::<Map<_, _>>()
            .into(),
    }
}

/// The profile renders the manifest into the engine's own `terraform_data`, so no provider can change it.
#[test]
fn any_json_value_comes_back_from_both_engines() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<Value> = (0..400).map(|_| any_value(&mut random, 3)).collect();
    project.write(
        "echo.yaml",
        "source: hashicorp/kubernetes\npackage: terraform-provider-kubernetes\npinned: 3.1.0
manifest: {resource: terraform_data, field_manager: none, import_id: none, body: 'input = {{ manifest }}'}",
    );
    let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "all"}, "values": values});
    let scenario = json!({"description": "Echo.", "manifests": {"all": manifest}, "skip_checks": ["live", "destroys"], "steps": ["apply"]});
    project.write("scenarios/echo.yaml", scenario.to_string().replace('\u{7f}', "\\u007f"));
    let (finished, results) = project.run("--profile echo.yaml --engine tofu --engine terraform --keep");
    finished.exits(0);
    assert_eq!(results.0.len(), 2);
    for result in &results.0 {
        let state: Value = serde_json::from_slice(
            &std::fs::read(crate::support::kept_folder(result).join("terraform.tfstate")).unwrap(),
        )
        .unwrap();
        let returned =
            state["resources"][0]["instances"][0]["attributes"]["input"]["value"]["values"].as_array().unwrap();
        assert_eq!(returned.len(), values.len());
        values.iter().zip(returned).for_each(|(sent, returned)| assert_eq!(sent, returned));
    }
}

#[test]
fn an_invalid_scenario_is_refused_before_anything_starts() {
    let project = Project::new();
    project.scenario("a", &format!("{CONFIG_MAP}steps:\n  - apply\n  - edit:\n      setings: []"));
    project.scenario("fine", &format!("{CONFIG_MAP}steps: [apply]"));
    for command in ["lint", "run", "list"] {
        project
            .tfconform(command)
            .exits(2)
            .says("scenarios/a.yaml:6:5: step 2 edits \"setings\", but the manifests are: settings");
    }
    project.tfconform("lint fine").exits(0).says("no problems in 1 scenario");
}

#[test]
fn a_file_past_a_limit_is_refused_under_a_cap_on_memory() {
    let project = Project::new();
    let laughs = (1..40)
        .fold("a0: &a0 [x, x]\n".to_owned(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let copies = "{op: copy, from: /data, path: /data/a}, {op: copy, from: /data, path: /data/b}, ".repeat(40);
    let files = [
        ("large", "# padding\n".repeat(2_000_000)),
        ("deep", "- ".repeat(100_000)),
        ("laughs", laughs),
        ("copies", format!("description: a\n{CONFIG_MAP}steps: [{{edit: {{settings: [{copies}]}}}}]")),
    ];
    for (name, text) in files {
        project.write(&format!("{name}.yaml"), text);
        let mut capped = std::process::Command::new("sh");
        capped
            .args(["-c", "ulimit -d 1000000; ulimit -t 60; exec \"$0\" lint \"$1\"", crate::support::BINARY])
            .arg(project.path(&format!("{name}.yaml")));
        crate::support::Finished::of(capped.env("TMPDIR", project.temporary())).exits(2).says("limit");
    }
}
