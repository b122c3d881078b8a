//! Copies of small folders, checked as text. `tests/cli/rehearse.rs` gives such copies to real engines.

use std::{fs, path::Path};

use rstest::rstest;
use serde_json::{Value, json};
use tempfile::TempDir;
use tfconform_base::version::Version;

use super::{syntax::File, *};

fn providers() -> Vec<Runnable> {
    let provider = |source: &str, is_helper, rules| Runnable {
        source: source.into(),
        version: Version::new(3, 0, 0),
        is_helper,
        rules: serde_json::from_value(rules).unwrap(),
        config: String::new(),
    };
    let waits = json!([{"types": ["kubernetes_deployment"], "set": {"wait_for_rollout": false}}]);
    let disarm = json!([{"types": ["helm_release"], "unset": ["postrender"], "urls": ["chart"]}]);
    let clusters = json!({"named_by": ["host"], "kubeconfig": "config_path"});
    let next = json!([{"block": "metadata", "argument": "annotations", "value": "merge(old, {a = 1})"}]);
    vec![
        provider(
            "hashicorp/kubernetes",
            false,
            json!({"keep": ["ignore_labels"], "reads_as": ["a"], "waits": waits, "clusters": clusters, "next_change": next}),
        ),
        provider(
            "hashicorp/helm",
            false,
            json!({"keep_empty": ["kubernetes"], "disarm": disarm, "clusters": clusters}),
        ),
        provider("hashicorp/tls", true, json!({"outside": [{"type": "tls_certificate", "with": "url"}]})),
    ]
}

/// The root module is `root/`, so that there is room beside it.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let top = tempfile::tempdir().unwrap();
    fs::create_dir(top.path().join("root")).unwrap();
    for (path, text) in files {
        tfconform_base::scratch::write(&top.path().join("root").join(path), text).unwrap();
    }
    top
}

fn inputs(top: &TempDir, variables: Value, stand_ins: &StandIns) -> Inputs {
    let variables = serde_json::from_value(variables).unwrap();
    Inputs { folder: top.path().join("root"), variables, stand_ins: stand_ins.clone(), ..Inputs::default() }
}

fn make_from(inputs: &Inputs) -> Result<SafeCopy, CopyError> {
    make_after(inputs, &ClusterNames::default())
}

fn make_after(inputs: &Inputs, old_clusters: &ClusterNames) -> Result<SafeCopy, CopyError> {
    let (fetched, engine_version, kubeconfig) =
        (&Fetched::default(), &Version::new(1, 11, 0), Path::new("/kubeconfig"));
    let providers = &providers();
    SafeCopy::make(&Request { inputs, providers, fetched, is_tofu: true, engine_version, kubeconfig, old_clusters })
}

fn make(top: &TempDir, variables: Value, stand_ins: &StandIns) -> Result<SafeCopy, CopyError> {
    make_from(&inputs(top, variables, stand_ins))
}

/// The copy that a rehearsal makes in the workspace `prod`, with the next change. Each of its files parses.
fn rehearsed(files: &[(&str, &str)]) -> SafeCopy {
    rehearsed_after(files, &ClusterNames::default())
}

fn rehearsed_after(files: &[(&str, &str)], old: &ClusterNames) -> SafeCopy {
    let (top, workspace) = (folder(files), "prod".into());
    let rehearsing =
        Some(Rehearsing { place: top.path().join("root"), workspace, next_change: Some("next"), old_side: None });
    let copy = make_after(&Inputs { rehearsing, ..inputs(&top, json!({}), &StandIns::default()) }, old).unwrap();
    for (path, text) in &copy.texts {
        File::parse(Path::new(path), text.clone(), true).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
    copy
}

/// Also checks what holds for every copy: each file parses, and its last line leads back to the user's.
fn copy(files: &[(&str, &str)], stand_ins: Value) -> SafeCopy {
    let mut given = StandIns::default();
    given.extend(&serde_json::from_value(stand_ins).unwrap());
    let copy = make(&folder(files), json!({}), &given).unwrap();
    for (path, text) in &copy.texts {
        File::parse(Path::new(path), text.clone(), true).unwrap_or_else(|error| panic!("{error}\n{text}"));
        if let Some((_, original)) = files.iter().find(|(name, _)| name == path && !name.starts_with('.')) {
            let last = |text: &str| text.matches('\n').count() + 1;
            assert_eq!(copy.survey.place_at(path, last(text)).unwrap().line, last(original), "{text}");
        }
    }
    copy
}

fn problem(files: &[(&str, &str)]) -> String {
    let top = folder(files);
    let message = make(&top, json!({}), &StandIns::default()).unwrap_err().to_string();
    message.replace(&format!("{}/", top.path().display()), "")
}

const NATIVE: &str = r#"
terraform {
  required_version = "= 0.12.1"
  backend "http" { address = "DANGER" }
  encryption {
    key_provider "external" "a" { command = ["DANGER"] }
  }
  required_providers {
    kubernetes = {
      source  = "registry.terraform.io/HashiCorp/kubernetes"
      version = "DANGER"
    }
    aws = { source = "DANGER/aws" }
  }
}
provider "aws" { token = "DANGER" }
provider "kubernetes" {
  alias         = "b"
  ignore_labels = ["KEPT"]
  host          = <<-EOT
    DANGER
  EOT
  exec { command = "DANGER" }
}
provider "helm" {
  kubernetes {
    config_path = "DANGER"
  }
}
data "terraform_remote_state" "a" { backend = "DANGER" }
data "tls_certificate" "a" { url = "DANGER" }
check "a" {
  data "http" "a" { url = "DANGER" }
}
resource "helm_release" "a" {
  depends_on = [
    data.terraform_remote_state.a, # DANGER
  ]
  dynamic "postrender" {
    for_each = [1]
    content { binary_path = "DANGER" }
  }
  connection { host = "DANGER" }
  provisioner "local-exec" { command = "DANGER" }
}
removed {
  from = helm_release.b
  provisioner "local-exec" { command = "DANGER" }
}
"#;

const JSON: &str = r#"{
  "terraform": [{"backend": {"http": {"address": "DANGER"}}}, {"cloud": {"hostname": "DANGER"}}],
  "provider": {
    "aws": [{"token": "DANGER"},
            {"alias": "b", "token": "DANGER"}],
    "kubernetes": [{"host": "DANGER"}, {"alias": "b", "ignore_labels": ["KEPT"], "exec": {"command": "DANGER"}}]
  },
  "data": {"terraform_remote_state": {"a": {"backend": "DANGER"}}},
  "resource": {"helm_release": {"a": {
    "provisioner": [{"local-exec": {"command": "DANGER"}}],
    "postrender": {"binary_path": "DANGER"},
    "provisioner": {"local-exec": [{"command": "DANGER"}]}
  }}}
}"#;

#[rstest]
fn nothing_that_reaches_outside_is_left(
    #[values(("a.tf", NATIVE), ("a.tofu", NATIVE), ("override.tf", NATIVE), ("a.tf.json", JSON))] file: (&str, &str),
    #[values("", "../beside/deep/")] place: &str,
    #[values("\n", "\r\n")] line_end: &str,
) {
    let (path, text) = (format!("{place}{}", file.0), format!("\u{feff}{}", file.1.replace('\n', line_end)));
    let mut files = vec![(path.as_str(), text.as_str())];
    if !place.is_empty() {
        files.push(("main.tf", "module \"a\" { source = \"../beside\" }"));
        files.push(("../beside/main.tf", "module \"b\" { source = \"./deep\" }"));
    }
    let copy = copy(&files, json!({}));
    let all: String = copy.texts.values().cloned().collect();
    assert!(!all.contains("DANGER") && all.contains("KEPT"), "{all}");
    assert!(copy.layout.data.is_empty());
    for kind in
        [AlterationKind::Backend, AlterationKind::Provider, AlterationKind::Provisioner, AlterationKind::Disarmed]
    {
        assert!(copy.survey.alterations.iter().any(|change| change.kind == kind), "{kind:?}");
    }
}

#[rstest]
#[case("a.tf", "resource \"kubernetes_deployment\" \"a\" {}\n")]
#[case("a.tf", "resource \"kubernetes_deployment\" \"a\" { wait_for_rollout = true }\n")]
#[case("a.tf", "resource \"kubernetes_deployment\" \"a\" {\n  count = 1 # one\n}\n")]
#[case("a.tf.json", r#"{"resource": {"kubernetes_deployment": {"a": {}}}}"#)]
#[case("a.tf.json", r#"{"resource": {"kubernetes_deployment": {"a": {"count": 1}}}}"#)]
fn waits_are_turned_off_with_no_override_file(#[case] name: &str, #[case] text: &str) {
    let texts = copy(&[(name, text)], json!({})).texts;
    assert!(!texts.keys().any(|path| path.contains("override")), "{texts:?}");
    assert!(texts[name].replace(['"', ':', '=', ' '], "").contains("wait_for_rolloutfalse"), "{texts:?}");
}

#[rstest]
#[case("a.tf", "resource \"helm_release\" \"a\" { chart = aws_s3_object.a.url }\nresource \"aws_s3_object\" \"a\" {}")]
#[case("a.tf", "resource \"helm_release\" \"a\" {\n chart = <<E\nhttps://a:b@c\nE\n}")]
#[case("a.tf.json", r#"{"resource": {"helm_release": {"a": {"chart": "https://a:${lower(\"B\")}@c"}}}}"#)]
fn a_url_loses_its_credentials_however_it_is_written(#[case] name: &str, #[case] text: &str) {
    let text = &copy(&[(name, text)], json!({"aws_s3_object.a": {"url": "a"}})).texts[name];
    assert!(text.contains(urls::BEFORE) && !text.contains("aws_s3_object.a.url"), "{text}");
}

#[test]
fn a_block_that_a_release_may_refuse_keeps_its_form() {
    let text = &copy(&[("a.tf", NATIVE)], json!({})).texts["a.tf"];
    assert!(text.contains("kubernetes {\n    config_path = null"), "{text}");
    assert!(text.contains("dynamic \"postrender\" {\nfor_each = []"), "{text}");
}

#[rstest]
#[case("a.txt", "", "root has no .tf file")]
#[case("a.tf", "\nresource {{", "root/a.tf:2:")]
#[case("a.tf.json", "{\n\"resource\": }", "root/a.tf.json:2:")]
#[case("a.tf", "resource \"a\" {}", "root/a.tf:1: a resource block needs a type and a name")]
#[case("a.tf", "\nhook \"a\" {}", "root/a.tf:2: tfconform does not know `hook \"a\"`")]
#[case("a.tf", "module \"a\" { source = var.a }", "root/a.tf:1: module \"a\" has a source that is not plain text")]
#[case("a.tf", "module \"a\" { source = \"./\" }", "module \"a\" calls itself")]
#[case("a.tf", "module \"a\" { source = \"./b\" }", "there is no folder root/b")]
#[case("a.tf", "module \"a\" { source = \"a/b/c\" }", "module \"a\" is not installed")]
#[case("a.tf", "resource \"helm_release\" \"a\" { b = provider::aws::f() }", "a.tf:1: provider::aws::f needs")]
fn bad_input_is_named(#[case] name: &str, #[case] text: &str, #[case] expected: &str) {
    let message = problem(&[(name, text)]);
    assert!(message.contains(expected), "{message}");
}

const NEEDS_INPUTS: [(&str, &str); 3] = [
    (
        "main.tf",
        r#"variable "token" {}
provider "kubernetes" { token = var.token }
data "aws_vpc" "main" {}
data "aws_vpc" "unused" {}
locals {
  unused = data.aws_vpc.unused.id
  cidr   = "é ${data.aws_vpc.main.blocks[0].cidr}"
}
module "eks" { source = "./eks" }
module "app" {
  source = "./app"
  data   = [local.cidr, module.eks.name]
  other  = local.unused
}
output "unused" { value = local.unused }
"#,
    ),
    ("eks/main.tf", "resource \"aws_eks_cluster\" \"a\" {}\noutput \"name\" { value = aws_eks_cluster.a.name }"),
    (
        "app/main.tf.json",
        r#"{"variable": {"data": {}, "other": {"type": "string"}},
"resource": {"aws_iam_role": {"a": {"count": 0}},
"kubernetes_deployment": {"a": {"x": "${var.data}", "y": "\u00e9\"${try(aws_iam_role.a[0].arn, \"\")}"}}}}"#,
    ),
];

#[test]
fn one_message_has_every_input_that_is_needed_and_no_other() {
    let variable = ("b.tf", "variable \"size\" {}\noutput \"size\" { value = var.size }");
    let expected = "4 inputs are missing:
  root/b.tf:1: var.size needs a value
  root/main.tf:3: data.aws_vpc.main needs a stand-in with blocks
  root/main.tf:9: module.eks needs a stand-in with name
  root/app/main.tf.json:2: module.app.aws_iam_role.a needs a stand-in with arn, unless it has no instance

Fill this in, and add it to the scenario:

variables:
  size: FILL IN
stand_ins:
  data.aws_vpc.main:
    blocks:
    - cidr: FILL IN
  module.eks:
    name: FILL IN
  module.app.aws_iam_role.a:
    arn: FILL IN";
    assert_eq!(problem(&[&NEEDS_INPUTS[..], &[variable]].concat()), expected);
}

#[test]
fn references_get_their_stand_ins_and_the_rest_is_null() {
    let vpc = json!({"blocks": [{"cidr": "${not.a.template}"}], "password": "unused"});
    let copy = copy(&NEEDS_INPUTS, json!({"data.aws_vpc.main": vpc, "module.eks": {"name": "a"}}));
    let (main, app) = (&copy.texts["main.tf"], &copy.texts["app/main.tf.json"]);
    assert!(
        main.contains("unused = null") && main.contains("${local.tfconform_data--aws_vpc--main.blocks[0]"),
        "{main}"
    );
    assert!(app.contains(r#"\"${try(local.tfconform_aws_iam_role--a[0].arn, \"\")}"#), "{app}");
    assert!(!copy.texts.values().any(|text| text.contains("password")));
    assert!(!copy.texts.contains_key("eks/main.tf"));

    let missing = copy.survey.missing(["app/tfconform-stand-in-aws_iam_role.a.tf.json", "main.tf"]).unwrap();
    assert_eq!(missing.file(), "module.app.aws_iam_role.a:\n  arn: FILL IN\n");
    let place = copy.survey.place_of("module.app[\"a.b]\"].kubernetes_deployment.a[0]").unwrap();
    assert_eq!(Some(place), copy.survey.place_at("app/main.tf.json", 3).as_ref());
}

#[test]
fn a_state_gives_stand_ins_at_any_depth_and_says_which_are_sensitive() {
    let cluster = json!({"address": "module.eks.aws_eks_cluster.a", "values": {"name": "a", "keys": ["b", "c"]},
        "sensitive_values": {"keys": [false, true]}});
    let vpc = json!({"address": "data.aws_vpc.main", "values": {"blocks": []}});
    let state = json!({"format_version": "1.0",
        "values": {"root_module": {"resources": [vpc], "child_modules": [{"resources": [cluster]}]}}});
    let top = folder(&[&NEEDS_INPUTS[..], &[("../state.json", &state.to_string())]].concat());
    let copy = make(&top, json!({}), &StandIns::of_state(&top.path().join("state.json")).unwrap()).unwrap();
    let used: Value = copy.survey.stand_ins().map(|(address, value)| (address.clone(), value.clone())).collect();
    assert_eq!(used, json!({"data.aws_vpc.main": {"blocks": []}, "module.eks.aws_eks_cluster.a": {"name": "a"}}));
    assert_eq!(copy.sensitive, ["c"]);
}

#[test]
fn variables_rank_as_they_do_for_the_engine_and_secrets_are_known() {
    let main = r#"
variable "list" { type = list(string) }
variable "marked" { sensitive = true }
variable "in_secret" {}
variable "token" {}
provider "kubernetes" { token = var.token }
locals { data = { a = var.in_secret } }
resource "kubernetes_secret" "a" { data = local.data }
"#;
    let top = folder(&[
        ("main.tf", main),
        ("a.auto.tfvars.json", r#"{"in_secret": "two", "token": "DANGER"}"#),
        ("terraform.tfvars", "marked = \"one\"\ntoken = \"DANGER\""),
    ]);
    let copy = make(&top, json!({"list": "[\"a\"]"}), &StandIns::default()).unwrap();
    let of_variables = copy.texts.iter().filter(|(name, _)| name.contains("tfvars"));
    let files: Vec<String> = of_variables.map(|(_, text)| text.replace([' ', '\n'], "")).collect();
    assert_eq!(files, [r#"marked="one""#, r#"{"in_secret":"two","//":null}"#, r#"{"list":["a"]}"#]);
    assert_eq!(copy.sensitive, ["one", "two"]);
}

#[test]
fn files_are_copied_through_links_and_from_above_but_no_state() {
    let top = folder(&[
        ("main.tf", "locals { a = file(\"${path.module}/../shared/${var.a}.txt\") }"),
        ("main.tofu", "locals { a = file(\"${path.module}/../shared/${var.a}.txt\") }\n"),
        ("terraform.tfstate", ""),
        (".terraform/terraform.tfstate", ""),
        ("../shared/a.txt", ""),
        ("../charts/a.tgz", ""),
        ("../other/b.txt", ""),
    ]);
    for (name, target) in [("charts", "../charts"), ("circle", "."), ("nowhere", "absent")] {
        std::os::unix::fs::symlink(target, top.path().join("root").join(name)).unwrap();
    }
    let copy = make(&top, json!({}), &StandIns::default()).unwrap();
    assert_eq!(Vec::from_iter(copy.layout.data.keys()), ["../shared/a.txt", "charts/a.tgz"]);
    assert!(copy.texts.contains_key("main.tofu") && !copy.texts.contains_key("main.tf"));
    assert_eq!(copy.layout.place.len(), 1);
}

#[test]
fn an_installed_module_is_made_safe_too() {
    let record = json!({"Key": "a", "Source": "registry.opentofu.org/x/y/z//in", "Version": "1.2.0", "Dir": ".terraform/modules/a/in"});
    let files = [
        ("main.tf", "module \"a\" {\n  source = \"x/y/z//in\"\n  version = \"~> 1.0\"\n}"),
        (".terraform/modules/modules.json", &json!({"Modules": [record]}).to_string()),
        (".terraform/modules/a/in/main.tf", NATIVE),
    ];
    let copy = copy(&files, json!({}));
    assert!(copy.texts["main.tf"].contains("\"./tfconform-modules/a/in\""));
    assert!(!copy.texts["tfconform-modules/a/in/main.tf"].contains("DANGER"));
    assert!(copy.survey.place_of("module.a.helm_release.a").unwrap().file.ends_with(".terraform/modules/a/in/main.tf"));
}

#[rstest]
#[case::by_name("a = aws_x.a.role_arn", "/role_arn", "arn:aws:iam::")]
#[case::list("a = join(\",\", aws_x.a.private)", "/private/0", "made-up-")]
#[case::decoded("a = jsondecode(aws_x.a.text)[\"port\"]", "/text", r#"{"port":"8080"}"#)]
#[case::through_a_local("a = local.login.user", "/login", r#"{"user":"made-up-"#)]
#[case::base64("a = base64decode(aws_x.a.authority[0].data)", "/authority/0/data", "bWFkZS11cC")]
#[case::declared_type("a = var.a.peers", "/peers/0/ip", "192.0.2.")]
#[case::validated("a = var.stage", "", "dev")]
fn a_made_up_value_has_the_shape_in_which_it_is_used(#[case] code: &str, #[case] pointer: &str, #[case] start: &str) {
    let text = format!(
        r#"
resource "aws_x" "a" {{}}
variable "a" {{ type = object({{ peers = list(object({{ ip = string }})), more = optional(number) }}) }}
variable "stage" {{
  validation {{ condition = contains(["dev", "prod"], var.stage) }}
}}
locals {{ login = jsondecode(aws_x.a.login) }}
resource "helm_release" "a" {{ {code} }}
"#
    );
    let made_up = rehearsed(&[("a.tf", &text)]).survey.made_up;
    let fits = |it: &MadeUp| it.value.pointer(pointer).and_then(Value::as_str).is_some_and(|it| it.starts_with(start));
    assert!(made_up.iter().any(fits), "{made_up:?}");
}

#[rstest]
#[case("count = aws_x.a.on ? 1 : 0", true)]
#[case("lifecycle { enabled = local.apps.a != null }", true)]
#[case("for_each = local.apps", false)]
#[case("a = aws_x.a.on", false)]
fn a_made_up_value_is_known_to_decide_instances(#[case] code: &str, #[case] decides: bool) {
    let text = format!(
        "resource \"aws_x\" \"a\" {{}}\nlocals {{ apps = {{ a = aws_x.a.id }} }}\nresource \"helm_release\" \"a\" {{\n{code}\n}}"
    );
    assert_eq!(rehearsed(&[("a.tf", &text)]).survey.made_up[0].decides_instances, decides);
}

#[test]
fn what_removed_text_reads_from_the_cluster_is_kept() {
    let main = r#"
module "app" { source = "./app" }
resource "helm_release" "many" { for_each = { a = 1 } }
resource "aws_x" "a" {
  depends_on = [helm_release.many]
  whole      = upper(module.app.release.metadata[0].name)
  inner { part = "${aws_x.b.id} ${helm_release.many[each.key].metadata[0].revision}" }
}
resource "aws_x" "b" { plain = terraform.workspace }
"#;
    let copy = rehearsed(&[
        ("main.tf", main),
        ("app/a.tf", "resource \"helm_release\" \"a\" {}\noutput \"release\" { value = helm_release.a }"),
    ]);
    let arguments: std::collections::BTreeSet<_> =
        copy.survey.reads.values().map(|read| (&*read.argument, read.place.line)).collect();
    assert_eq!(arguments, [("inner.part", 7), ("whole", 6)].into());
    let text = &copy.texts["tfconform-reads.tf"];
    assert!(text.contains("whole = try([upper(module.app.release.metadata[0].name)"), "{text}");
    assert!(text.contains("[for item2 in helm_release.many : try(item2.metadata[0].revision, null)]"), "{text}");
    assert!(copy.texts["app/a.tf"].contains("value = helm_release.a"));
}

#[test]
fn aliases_for_different_clusters_get_their_own() {
    let text = r#"
provider "kubernetes" { host = var.eu }
provider "kubernetes" {
  alias = "admin"
  host  = var.eu
}
provider "kubernetes" {
  alias = "us"
  host  = var.us
}
provider "helm" {
  kubernetes { host = local.eu }
}
provider "helm" {
  alias      = "us"
  kubernetes = { host = local.us }
}
"#;
    let copy = rehearsed(&[("a.tf", text)]);
    let [other] = Vec::from_iter(&copy.survey.clusters)[..] else { panic!("{:?}", copy.survey.clusters) };
    assert_eq!(copy.texts["a.tf"].matches(&format!("config_path = \"/kubeconfig.{other}\"")).count(), 2);
}

#[rstest]
#[case::one_comes_before("asia:asia eu:eu us:us")]
#[case::a_default_comes(":asia eu:eu us:us")]
#[case::an_alias_of_the_second_comes_before_it("eu:eu admin:us us:us")]
#[case::the_first_goes("us:us")]
#[case::reordered("us:us eu:eu")]
#[case::renamed("west:us east:eu")]
#[case::spelt_otherwise("asia:asia us:us2 eu:eu2")]
fn a_block_keeps_its_cluster_on_the_new_side(#[case] blocks: &str) {
    let side = |blocks: &str, old: &ClusterNames| {
        let block = |(alias, host): (&str, &str)| {
            let alias = if alias.is_empty() { String::new() } else { format!("alias = \"{alias}\"") };
            format!("provider \"kubernetes\" {{\n{alias}\nhost = var.{host}\n}}\n")
        };
        let pairs = Vec::from_iter(blocks.split(' ').flat_map(|pair| pair.split_once(':')));
        let copy = rehearsed_after(&[("a.tf", &String::from_iter(pairs.iter().copied().map(block)))], old);
        let file = File::parse(Path::new(""), copy.texts["a.tf"].clone(), true).unwrap();
        let files = file.entries.iter().map(|block| block.child("config_path").map(|it| it.value.to_string()));
        let hosts = pairs.iter().map(|(_, host)| host.trim_end_matches('2').to_owned());
        (Vec::from_iter(hosts.zip(files)), copy.survey.cluster_names)
    };
    let (old, names) = side("eu:eu us:us", &ClusterNames::default());
    for (host, file) in side(blocks, &names).0 {
        assert!(old.iter().all(|(other, its)| (*other == host) == (*its == file)), "{host} has {file:?}: {old:?}");
    }
}

#[rstest]
#[case::as_the_root("var.host", ["local.eu", "var.eu"], 0)]
#[case::as_each_other("var.host", ["var.us", "\"${var.us}\""], 1)]
#[case::apart("var.host", ["var.eu", "var.us"], 1)]
#[case::one_looked_up("data.aws_eks_cluster.this.endpoint", ["\"a\"", "\"a\""], 1)]
#[case::two_looked_up("data.aws_eks_cluster.this.endpoint", ["\"a\"", "\"b\""], 2)]
#[case::endless("local.itself", ["1", "1"], 2)]
fn a_called_modules_provider_block_gets_the_cluster_that_its_call_names(
    #[case] host: &str,
    #[case] given: [&str; 2],
    #[case] others: usize,
) {
    let call = |name: &str, host: &str| format!("module \"{name}\" {{\nsource = \"./inner\"\nhost = {host}\n}}\n");
    let root = "provider \"kubernetes\" { host = var.eu }\nlocals { eu = var.eu }\n".to_owned();
    let inner = format!(
        "variable \"host\" {{}}\nlocals {{ itself = local.itself }}\ndata \"aws_eks_cluster\" \"this\" {{ name = var.host }}
provider \"kubernetes\" {{ host = {host} }}\nresource \"kubernetes_namespace\" \"a\" {{}}"
    );
    let copy = rehearsed(&[("a.tf", &(root + &call("a", given[0]) + &call("b", given[1]))), ("inner/a.tf", &inner)]);
    assert_eq!(copy.survey.clusters.len(), others, "{}", copy.texts["inner/a.tf"]);
}

#[rstest]
#[case::variable("var.passing", false)]
#[case::through_a_local("local.passing", false)]
#[case::resource("local.opened", false)]
#[case::lasting("var.lasting", true)]
fn an_ephemeral_value_is_put_into_no_resource(#[case] code: &str, #[case] is_whole: bool) {
    let text = format!(
        r#"
variable "passing" {{ ephemeral = true }}
variable "lasting" {{ ephemeral = false }}
ephemeral "tls_private_key" "a" {{}}
locals {{
  passing = var.passing
  opened  = ephemeral.tls_private_key.a.private_key_pem
}}
resource "helm_release" "a" {{ used = [local.passing, local.opened, var.lasting] }}
resource "aws_x" "a" {{ secret = "${{helm_release.a.name}}${{{code}}}" }}
"#
    );
    assert_eq!(rehearsed(&[("a.tf", &text)]).texts["tfconform-reads.tf"].contains("whole ="), is_whole);
}

#[rstest]
#[case::no_such_file("\"~/.licence\"", "file(pathexpand(var.a))", Some(json!("tfconform-made-up.json")))]
#[case::a_file("\"a.tf\"", "file(var.a)", None)]
#[case::an_optional_file("\"no.txt\"", "fileexists(var.a) ? file(var.a) : 1", None)]
#[case::a_null_taken_apart("null", "var.a.port", Some(json!({"port": "8080"})))]
#[case::a_tested_null("null", "var.a == null ? [] : concat(var.a, [])", None)]
#[case::a_null_passed_on("null", "var.a", None)]
fn a_default_that_can_only_fail_is_made_up(#[case] default: &str, #[case] code: &str, #[case] value: Option<Value>) {
    let text = format!("variable \"a\" {{ default = {default} }}\nresource \"helm_release\" \"a\" {{ a = {code} }}");
    assert_eq!(rehearsed(&[("a.tf", &text)]).survey.made_up.pop().map(|it| it.value), value);
}

#[test]
fn a_called_module_does_not_refuse_a_made_up_variable() {
    let root = r#"
variable "size" {}
variable "keys" { type = map(string) }
module "a" {
  source = "./a"
  size   = var.size
  keys   = var.keys
}"#;
    let inner = r#"
variable "size" {
  validation { condition = contains(["small", "large"], var.size) }
}
variable "keys" {}
resource "helm_release" "a" { a = [var.size, var.keys[terraform.workspace]] }"#;
    let copy = rehearsed(&[("a.tf", root), ("a/a.tf", inner)]);
    let text = &copy.texts["a/a.tf"];
    assert!(text.contains("try(var.keys[local.tfconform_workspace], values(var.keys)[0])"), "{text}");
    assert!(!text.contains("validation") && copy.survey.made_up[0].value == "small", "{text}");
}

#[test]
fn a_rehearsals_copy_has_the_folders_name_neighbours_and_workspace() {
    let text = "language {}\nresource \"kubernetes_deployment\" \"a\" {\n metadata { name = terraform.workspace }\n}";
    let copy = rehearsed(&[("a.tf", text), ("../prod/values.yaml", ""), ("../terraform.tfstate", "")]);
    assert_eq!(copy.layout.place.last().unwrap(), "root");
    assert_eq!(Vec::from_iter(copy.layout.links.keys()), ["../prod"]);
    assert!(copy.texts["tfconform-workspace.tf"].contains("\"prod\""));
    assert!(copy.texts["a.tf"].contains("local.tfconform_workspace") && copy.texts["a.tf"].contains("merge(old"));
}

#[test]
fn a_terragrunt_unit_gets_the_command_for_its_generated_folder() {
    let generated = [".terragrunt-cache/a/b/terragrunt.hcl", ".terragrunt-cache/a/b/main.tf"];
    let message = problem(&[("terragrunt.hcl", ""), (generated[0], ""), (generated[1], "")]);
    assert!(
        message.contains("tfconform rehearse root/.terragrunt-cache/a/b --var-file root/terragrunt-debug"),
        "{message}"
    );
}

#[test]
fn only_a_data_source_that_looks_into_the_cluster_makes_a_count_depend_on_it() {
    let text = r#"
data "kubernetes_all_namespaces" "all" {}
data "helm_template" "text" {}
locals { names = data.kubernetes_all_namespaces.all.namespaces }
resource "helm_release" "a" { count = length(local.names) }
resource "helm_release" "b" { for_each = data.helm_template.text.manifests }
"#;
    assert_eq!(Vec::from_iter(rehearsed(&[("a.tf", text)]).survey.counted_by_cluster), ["helm_release.a"]);
}
