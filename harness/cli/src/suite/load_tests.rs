use rstest::rstest;

use super::*;

const HEAD: &str = "description: A test.\nmanifests:\n  a: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n";

fn load(text: &str) -> Result<Scenario> {
    from_text(text, "test", Path::new("test.yaml"), &CrdFolders::default())
}

#[rstest]
#[case("stepz: []", "test.yaml:4:1: stepz: unknown field `stepz`")]
#[case("steps: [aply]", "test.yaml:4:9: steps[0]: unknown variant `aply`")]
#[case("steps:\n  - apply:\n      expct: update", "test.yaml:6:7: steps[0].apply.expct: unknown field")]
#[case("steps:\n  - apply:\n    name: first", "5:5: step 1 must be one verb")]
#[case("steps: [{apply: {expect: upgrade}}]", "unknown variant `upgrade`")]
#[case("steps: []", "there are no steps")]
#[case("steps: [apply]\nsteps: [plan]", "5:1: duplicate key `steps`")]
#[case("format: 2\nnew_key: 1", "4:1: format 2 is newer")]
#[case("steps: [{apply: {refresh: no}}]", "`no` is false to kubectl")]
#[case("steps: [{apply: {saved: true}}]", "no `plan` step")]
#[case("steps: [{forget: b}]", "step 1 names \"b\", but the manifests are: a")]
#[case("steps: [{import: 'a.b }'}]", "not a Terraform address")]
#[case("steps: [{import: kubernetes_secret.a}]", "needs an `id`")]
#[case("steps: [{use: 2.24.0}, apply]", "the provider under test never runs")]
#[case("steps: [{use: 2.24.0}, apply, {use: tested}]", "the provider under test never runs")]
#[case("steps: [apply]\nchecks: [live]", "`live` always counts")]
#[case("steps: [{edit: {t.x: [{op: remove, path: /a}]}}]", "edits t.x, but there is no such resource")]
#[case(
    "hcl: resource \"t\" \"x\" { b = 1 }\nsteps: [{edit: {t.x: [{op: remove, path: /a}]}}]",
    "5:23: step 1 cannot edit t.x at /a: there is no /a; there is /b"
)]
#[case("steps: [{import: {resource: a, via: block}}]", "no plan or apply follows")]
#[case("steps: [{edit: {a: [{op: remove, path: /spec}]}}]", "cannot edit \"a\" at /spec")]
#[case("steps: [{assert: {object: a, lacks: [spec]}}]", "not a JSON Pointer")]
#[case("steps: [{apply: {error: ''}}]", "empty `error`")]
#[case("steps: [{apply: {meanwhile: [plan]}}]", "takes create, patch, delete, crds")]
#[case("steps: [{simulate: {}}]", "needs `pods`, `addresses` or `volumes`")]
#[case("steps: [{simulate: {pods: 3}}]", "such as 3s")]
#[case("steps: [{simulate: {volumes: fail}}]", "which only pods can")]
#[case("requires: {controllers: true}\nsteps: [{simulate: {pods: never}}]", "needs the simulated node")]
#[case("steps: [{webhook: {kind: Pod}}]", "needs one of `patch`, `deny` and `off: true`")]
#[case("steps: [{webhook: {kind: pods, deny: never}}]", "needs a `kind`, such as Deployment")]
#[case("steps: [apply]\nuser: {rules: [{resources: [pods], verbs: [get]}]}", "the core group is")]
#[case("steps: [apply]\ncharts: [absent]", "has no Chart.yaml")]
#[case("steps: [apply]\ncharts: [a]\nfiles: {a/Chart.yaml: 'name: a'}", "needs a `version`")]
#[case("steps: [apply]\nskip_checks: [succeeds]", "cannot skip `succeeds`")]
#[case("steps: [apply]\nfiles: {../x: text}", "not inside the run's folder")]
#[case("steps: [apply]\nfiles: {/tmp/x: text}", "not inside the run's folder")]
#[case("steps: [{configure: {files: {a/../../x: text}}}]", "not inside the run's folder")]
#[case("steps: [apply]\nfiles: {terraform.tfstate: text}", "writes \"terraform.tfstate\" itself")]
#[case("steps: [apply]\nhcl: 'a = {'", "5:1: `hcl` is not valid HCL")]
#[case("steps: [apply]\nhcl: provider \"kubernetes\" {}", "`provider_config`")]
#[case("steps: [apply]\ncrds: [none.yaml]", "5:8: the suite's crds/ has no \"none.yaml\"")]
#[case("steps: [apply]\nknown_bugs: [{provider: a/b, version: 1.0.0, step: 1, check: succeeds}]", "needs a `message`")]
#[case(
    "steps: [apply]\nknown_bugs: [{provider: a/b, version: 1.0.0, step: 2, check: live}]",
    "a step that is not there"
)]
fn a_mistake_is_named_with_its_place(#[case] rest: &str, #[case] expected: &str) {
    let message = load(&format!("{HEAD}{rest}")).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn copies_cannot_grow_a_manifest_past_the_limits() {
    let copy = |n| format!("{{edit: {{a: [{{op: copy, from: /metadata, path: /metadata/k{n}}}]}}}}");
    let steps: Vec<String> = (0..60).map(copy).collect();
    let message = load(&format!("{HEAD}steps: [{}, apply]", steps.join(", "))).unwrap_err().to_string();
    assert!(message.contains("larger or deeper than the limits"), "{message}");
}

#[test]
fn a_version_keeps_its_trailing_zero() {
    let scenario = load(&format!("{HEAD}requires: {{kubernetes: 1.30}}\nsteps: [plan]")).unwrap();
    let ranges = scenario.requires.kubernetes.unwrap();
    assert!(ranges.includes(&"1.30.3".parse().unwrap()) && !ranges.includes(&"1.3.0".parse().unwrap()));
}

#[test]
fn the_parser_never_panics() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let texts: Vec<String> = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let scraps = [
        "", "[", "]", "{", "}", ": ", "- ", "\n", "&a ", "*a", "<<: ", "!", "'", "\"", "null", "0", "é", "\t", "? ",
        "|", "---\n", "apply", "[]", "{}",
    ];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut text: Vec<char> = texts[random.usize(..texts.len())].chars().collect();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..text.len());
            let end = text.len().min(start + random.usize(..30));
            text.splice(start..end, scraps[random.usize(..scraps.len())].chars());
        }
        if let Err(error) = load(&String::from_iter(text)) {
            assert!(error.to_string().starts_with("test.yaml:"), "{error}");
            refused += 1;
        }
    }
    assert!((1..3000).contains(&refused));
}
