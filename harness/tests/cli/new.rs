//! `tfconform new` and `tfconform completions`.

use rstest::rstest;

use crate::support::{Project, REPOSITORY};

const PANEL: &str = "apiVersion: lab.test/v1
kind: Panel
metadata: {name: main, namespace: production, uid: 1c9d, resourceVersion: '7'}
spec: {settings: {lights: 'on', mode: '0755'}}
";

const REPORTED: &str = r#"terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
provider "kubernetes" {
  token = "the reporter's own"
}
variable "namespace" {}

# As it was reported.
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
}
"#;

#[test]
fn what_it_writes_from_objects_or_from_terraform_passes() {
    let project = Project::new();
    let crd = std::fs::read_to_string(format!("{REPOSITORY}/crds/lab/panel.yaml")).unwrap();
    project.write("objects.yaml", format!("{crd}---\n{PANEL}"));
    project.write("main.tf", REPORTED.replace('\n', "\r\n"));
    project.tfconform("new mine/objects --from objects.yaml").exits(0).says("run scenarios/mine/objects.yaml");
    project.tfconform("new mine/terraform --from main.tf").exits(0).says("Left out the `provider kubernetes` block");

    let (objects, terraform) =
        (project.read("scenarios/mine/objects.yaml"), project.read("scenarios/mine/terraform.yaml"));
    assert!(!objects.contains("production") && !objects.contains("1c9d"), "{objects}");
    assert!(terraform.contains("  # As it was reported.\n") && !terraform.contains("token"), "{terraform}");
    let (finished, results) = project.run("--no-snapshots");
    finished.exits(0);
    results.is("mine/objects", "pass");
    results.is("mine/terraform", "pass");
}

#[test]
fn the_steps_that_it_suggests_are_valid() {
    let project = Project::new();
    project.tfconform("new first.yaml").exits(0);
    let text = project.read("first.yaml");
    let suggestions = ["  # - ", "  #  ", "# known", "#  "];
    let is_suggestion = |line: &str| suggestions.iter().any(|start| line.starts_with(start));
    let lines = text.lines().map(|line| if is_suggestion(line) { line.replacen("# ", "", 1) } else { line.to_owned() });
    let uncommented = lines.collect::<Vec<_>>().join("\n");
    assert!(uncommented.contains("\n  - import: settings") && uncommented.contains("\nknown_bugs:"), "{uncommented}");
    project.write("first.yaml", uncommented);
    project.tfconform("lint first.yaml").exits(0);
}

#[test]
fn a_helm_release_requires_its_provider() {
    let project = Project::new();
    project.write("main.tf", "resource \"helm_release\" \"a\" {}\n");
    project.tfconform("new chart.yaml --from main.tf").exits(0);
    assert!(project.read("chart.yaml").contains("requires:\n  provider: hashicorp/helm\n"));
}

#[test]
fn it_overwrites_nothing() {
    let project = Project::new();
    project.write("mine.yaml", "precious");
    project.tfconform("new mine.yaml").exits(2).says("mine.yaml exists already");
    assert_eq!(project.read("mine.yaml"), "precious");
}

#[rstest]
#[case::broken_hcl("in.tf", "resource {", "in.tf:1:10: invalid block body")]
#[case::not_an_object("in.yaml", "colour: green", "it needs apiVersion and kind")]
#[case::empty("in.yaml", "", "no object or resource")]
#[case::nameless("in.yaml", "{apiVersion: v1, kind: ConfigMap}", "would make an invalid scenario")]
#[case::twice("in.yaml", &format!("{PANEL}---\n{PANEL}"), "a second Panel main")]
fn a_bad_start_is_refused(#[case] file: &str, #[case] text: &str, #[case] cause: &str) {
    let project = Project::new();
    project.write(file, text);
    project.tfconform(&format!("new mine --from {file}")).exits(2).says(cause);
    assert!(!project.path("scenarios").exists());
}

#[rstest]
fn completions_know_the_commands_and_their_flags(#[values("bash", "zsh", "fish")] shell: &str) {
    Project::new().tfconform(&format!("completions {shell}")).exits(0).says("bisect").says("no-snapshots");
}
