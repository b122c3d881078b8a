//! `tfconform rehearse` and modules in scenarios, on folders such as users have.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
    process::Command,
    sync::mpsc,
};

use rstest::rstest;
use serde_json::json;

use crate::support::{Finished, Project};

const UPGRADE: &str = "rehearse infra --from 2.38.0 --to 3.1.0";

fn config_map(name: &str, value: &str) -> String {
    format!(
        "resource \"kubernetes_config_map_v1\" \"{name}\" {{\n  metadata {{ name = \"{name}\" }}\n  data = {{ key = {value} }}\n}}\n"
    )
}

fn contents(project: &Project) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let files = walkdir::WalkDir::new(project.path("infra")).into_iter().flatten();
    files.map(|file| (file.path().to_owned(), fs::read(file.path()).ok())).collect()
}

#[rstest]
fn a_folder_gets_its_right_answer(#[files("harness/tests/rehearsals/*/case.yaml")] path: PathBuf) {
    let (project, case) =
        (Project::new(), serde_yaml::from_slice::<serde_json::Value>(&fs::read(&path).unwrap()).unwrap());
    let texts = |key: &str| Vec::from_iter(case[key].as_array().into_iter().flatten().map(|it| it.as_str().unwrap()));
    let mut command = project.command(&format!("rehearse {}", case["arguments"].as_str().unwrap()));
    command.arg("--json").arg(project.path("answer.json")).arg("--markdown").arg(project.path("answer.md"));
    let finished = Finished::of(command.current_dir(path.parent().unwrap()));

    let code = [("safe", 0), ("not-safe", 1), ("review", 4)].into_iter().find(|(answer, _)| case["answer"] == *answer);
    finished.exits(code.unwrap().1);
    let report = project.json("answer.json");
    let risks = Vec::from_iter(report["risks"].as_array().unwrap().iter().map(|risk| risk["kind"].as_str().unwrap()));
    assert_eq!((&report["answer"], risks), (&case["answer"], texts("risks")), "{}", finished.text);
    texts("says").into_iter().for_each(|text| _ = finished.says(text));
    let all = format!("{}{report}{}", finished.text, project.read("answer.md"));
    assert!(!texts("hides").iter().any(|text| all.contains(text)), "{all}");
}

#[test]
fn a_pull_request_is_rehearsed_against_its_base() {
    let project = Project::new();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments.split(' '));
        Finished::of(git.current_dir(project.path(""))).exits(0).stdout.clone()
    };
    let lock = |kubernetes: &str, aws: &str| {
        let entry = |name, version| {
            format!("provider \"registry.opentofu.org/hashicorp/{name}\" {{ version = \"{version}\" }}\n")
        };
        project.write("infra/.terraform.lock.hcl", entry("kubernetes", kubernetes) + &entry("aws", aws));
    };
    let rest = "variable \"colour\" {}\nresource \"aws_s3_bucket\" \"logs\" {}\n";
    project.write("infra/main.tf", config_map("settings", "var.colour") + rest);
    project.write("infra/terraform.tfvars", "colour = \"green\"");
    project.write(".gitignore", "*.tfvars\nanswer.*");
    lock("2.38.0", "5.0.0");
    ["init -q", "add .", "commit -qm first"].into_iter().for_each(|arguments| _ = git(arguments));

    lock("3.0.1", "5.0.0");
    let status = git("status --porcelain");
    let finished = project.tfconform("rehearse infra --base HEAD --newest-safe --json answer.json");
    finished.exits(0).says("hashicorp/kubernetes 2.38.0 → 3.0.1").says("1 of 1 tested");
    assert!(project.json("answer.json")["newest_safe"][0]["release"].as_str().unwrap() >= "3.1.0");
    assert!(!finished.text.contains("Made up"), "{}", finished.text);
    assert_eq!(git("status --porcelain"), status);

    lock("2.38.0", "6.0.0");
    project.tfconform("rehearse infra --base HEAD --markdown answer.md").exits(4).says("1 of 2 tested");
    let page = project.read("answer.md");
    assert!(
        page.starts_with("## Review") && page.contains("hashicorp/aws moves") && !page.contains("the copy"),
        "{page}"
    );
}

#[test]
fn given_objects_are_there_first_and_a_refused_guess_is_asked_for() {
    let project = Project::new();
    let read = "data \"kubernetes_config_map_v1\" \"facts\" {\n  metadata {\n name = \"facts\"\n namespace = \"platform\"\n }\n}\n";
    let size = "\"${tonumber(var.shoe) + tonumber(data.kubernetes_config_map_v1.facts.data.size)}\"";
    project.write("infra/main.tf", format!("variable \"shoe\" {{}}\n{read}{}", config_map("settings", size)));
    let facts = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"size": "1"},
        "metadata": {"name": "facts", "namespace": "platform", "uid": "1", "resourceVersion": "2"}});
    project.write("objects.yaml", json!({"apiVersion": "v1", "kind": "List", "items": [facts]}).to_string());
    let arguments = format!("{UPGRADE} --objects objects.yaml");
    project.tfconform(&arguments).exits(2).says("A made-up value was refused").says("var.shoe: FILL IN");
    assert!(!project.tfconform(&format!("{arguments} --var shoe=9")).exits(0).text.contains("Made up"));
}

#[test]
fn nothing_that_the_folder_names_is_contacted_or_run() {
    let (project, decoy) = (Project::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (url, mark) = (format!("http://{}", decoy.local_addr().unwrap()), project.path("ran"));
    let program = project.script("program", &format!("touch '{}'", mark.display())).display().to_string();
    let providers = format!(
        r#"
provider "kubernetes" {{ host = "{url}" }}
provider "kubernetes" {{
  alias = "other"
  host  = "{url}"
  exec {{
    api_version = "client.authentication.k8s.io/v1"
    command     = "{program}"
  }}
}}
data "terraform_remote_state" "network" {{
  backend = "http"
  config  = {{ address = "{url}/network" }}
}}
resource "kubernetes_secret_v1" "login" {{
  provider = kubernetes.other
  metadata {{ generate_name = "login-" }}
  data = {{ zone = data.terraform_remote_state.network.outputs.zone }}
  provisioner "local-exec" {{ command = "{program}" }}
}}
"#
    );
    let backend = format!("terraform {{\n  backend \"http\" {{ address = \"{url}/state\" }}\n}}\n");
    project.write("infra/main.tf", format!("{backend}{providers}module \"inner\" {{ source = \"./inner\" }}\n"));
    project.write("infra/inner/main.tf", format!("{providers}{}", config_map("inner", "\"a\"")));
    let before = contents(&project);

    let zone = json!({"outputs": {"zone": "north"}});
    let stand_ins =
        json!({"data.terraform_remote_state.network": zone, "module.inner.data.terraform_remote_state.network": zone});
    project.write("stand-ins.yaml", stand_ins.to_string());
    project
        .tfconform(&format!("{UPGRADE} --stand-ins stand-ins.yaml"))
        .exits(0)
        .says("3 of 3 tested")
        .says("provisioner");

    decoy.set_nonblocking(true).unwrap();
    assert_eq!(decoy.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    assert!(!mark.exists());
    assert_eq!(contents(&project), before);
}

/// A server on loopback that has nothing. Gives its address, and the head of each request.
fn empty_server() -> (String, mpsc::Receiver<String>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let _ = sender.send(Vec::from_iter(head).join("\n"));
            let _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        }
    });
    (address, requests)
}

/// The terminal, the JSON and the Markdown of a rehearsal.
fn all_reports(project: &Project, arguments: &str, code: i32) -> String {
    let finished = project.tfconform(&format!("{arguments} --json answer.json --markdown answer.md"));
    finished.exits(code);
    finished.text + &project.read("answer.json") + &project.read("answer.md")
}

#[test]
fn a_chart_is_downloaded_without_the_credentials_in_its_url() {
    let (project, (address, requests)) = (Project::new(), empty_server());
    let releases = format!(
        r#"
variable "token" {{ default = "walnut" }}
resource "helm_release" "a" {{
  name       = "a"
  chart      = "a"
  repository = "http://me:${{var.token}}@{address}/charts"
}}
resource "helm_release" "b" {{
  name  = "b"
  chart = "http://{address}/b.tgz?token=walnut"
}}
"#
    );
    project.write("infra/main.tf", releases);
    let shown = all_reports(&project, "rehearse infra --from 3.0.2 --to 3.1.2", 3);
    let heard = Vec::from_iter(requests.try_iter()).join("\n");
    assert!(heard.contains("/charts/index.yaml") && heard.contains("/b.tgz"), "{heard}");
    assert!(!heard.contains("Authorization") && !(heard + &shown).contains("walnut"), "{shown}");
}

#[test]
fn a_module_that_cannot_be_fetched_does_not_show_its_token() {
    let (project, (address, _requests)) = (Project::new(), empty_server());
    project
        .write("infra/main.tf", format!("module \"a\" {{ source = \"http://me:walnut@{address}/a.zip?key=walnut\" }}"));
    let shown = all_reports(&project, UPGRADE, 3);
    assert!(shown.contains("cannot fetch module") && !shown.contains("walnut"), "{shown}");
}

#[test]
fn no_stand_in_and_no_sensitive_variable_is_shown() {
    let project = Project::new();
    let secrets = [
        ("state", "strrev(aws_db_instance.state.password)"),
        ("marked", "strrev(aws_db_instance.marked.password)"),
        ("unmarked", "urlencode(aws_db_instance.unmarked.password)"),
        ("variable", "var.word"),
    ];
    for folder in ["infra", "later"] {
        let user = |(name, code): (&str, &str)| {
            let settings = config_map(name, &format!("\"db://app:${{{code}}}@db/{folder}\""));
            format!("resource \"aws_db_instance\" \"{name}\" {{}}\n{settings}")
        };
        project
            .write(&format!("{folder}/main.tf"), secrets.map(user).concat() + "variable \"word\" { sensitive = true }");
        project.write(&format!("{folder}/terraform.tfvars"), "word = \"walnut-window\"\r\n");
    }
    let in_state = json!({"address": "aws_db_instance.state", "values": {"password": "walnut&lantern"},
        "sensitive_values": {"password": true}});
    let state = json!({"format_version": "1.0", "values": {"root_module": {"resources": [in_state]}}});
    project.write("state.json", state.to_string());
    let given = json!({"aws_db_instance.marked": {"password": {"sensitive": "walnut&candle"}},
        "aws_db_instance.unmarked": {"password": "walnut&mirror"}});
    project.write("given.json", given.to_string());

    let arguments = "rehearse infra --changed later --from 3.1.0 --state state.json --stand-ins given.json";
    let shown = all_reports(&project, arguments, 1);
    assert!(secrets.iter().all(|(name, _)| shown.contains(&format!("configmaps/{name}: data.key"))), "{shown}");
    assert!(!["walnut", "tunlaw", "Made up"].iter().any(|text| shown.contains(text)), "{shown}");
}

#[rstest]
#[case("--stand-ins prod.tfvars", "prod.tfvars:1:1: this is no stand-in")]
#[case("--state prod.tfvars", "prod.tfvars is not a state")]
#[case("--base HEAD", "--base HEAD: git says")]
#[case("--cluster kind", "rehearse does not run on `kind`")]
#[case("--cluster existing", "rehearse does not run on `existing`")]
fn a_wrong_flag_is_refused_and_no_file_is_quoted(#[case] flag: &str, #[case] message: &str) {
    let project = Project::new();
    project.write("infra/main.tf", config_map("a", "1"));
    project.write("prod.tfvars", "user = \"me\"\npassword = \"walnut\"\n");
    let finished = project.tfconform(&format!("{UPGRADE} {flag}"));
    assert!(!finished.exits(2).says(message).text.contains("walnut"));
}

#[test]
fn a_folder_for_helm_2_is_safe_on_helm_3_only_once_it_is_rewritten() {
    let project = Project::new();
    let release = |folder: &str, set: &str| {
        project.write(&format!("{folder}/chart/Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        let template =
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {colour: {{ .Values.colour }} }}";
        project.write(&format!("{folder}/chart/templates/settings.yaml"), template);
        let text = format!(
            "resource \"helm_release\" \"shop\" {{\n  name = \"shop\"\n  chart = \"${{path.module}}/chart\"\n{set}\n}}\n"
        );
        project.write(&format!("{folder}/main.tf"), text);
    };
    release("infra", "set {\n name = \"colour\"\n value = \"green\"\n}");
    release("later", "set = [{ name = \"colour\", value = \"green\" }]");
    let upgrade = "rehearse infra --from 2.17.0 --to 3.1.2 --json answer.json --markdown answer.md";
    project.tfconform(upgrade).exits(1).says("Not safe");
    let risk = &project.json("answer.json")["risks"][0];
    assert_eq!(
        [&risk["provider"], &risk["file"], &risk["line"]],
        [&json!("hashicorp/helm"), &json!("infra/main.tf"), &json!(4)]
    );
    assert!(project.read("answer.md").starts_with("## Not safe"));
    project.tfconform(&format!("{upgrade} --changed later")).exits(0).says("Safe");
}

#[test]
fn an_argument_that_the_new_release_lacks_is_refused() {
    let project = Project::new();
    project.write("infra/chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    let release =
        "resource \"helm_release\" \"shop\" {\n  name = \"shop\"\n  chart = \"./chart\"\n  take_ownership = false\n}\n";
    project.write("infra/main.tf", release);
    let finished = project.tfconform("rehearse infra --from 3.1.2 --to 3.0.2");
    finished.exits(1).says("(infra/main.tf:4): refused: Unsupported argument");
}

#[rstest]
#[case::no_tf_file("notes.txt", "", "infra has no .tf file")]
#[case::syntax("main.tf", "\nresource {{", "infra/main.tf:2")]
#[case::bad_reference("main.tf", &config_map("a", "var.size"), "infra/main.tf:3")]
fn bad_input_is_never_called_unsafe(#[case] file: &str, #[case] text: &str, #[case] message: &str) {
    let project = Project::new();
    project.write(&format!("infra/{file}"), text);
    project.tfconform(UPGRADE).exits(2).says("No answer").says(message);
}

#[test]
fn a_release_that_does_not_exist_is_bad_usage() {
    let project = Project::new();
    project.write("infra/main.tf", config_map("a", "1"));
    project.tfconform("rehearse infra --from 2.38.0 --to 3.0.99").exits(2).says("--to 3.0.99");
}

#[test]
fn the_checks_see_what_a_module_makes() {
    let project = Project::new();
    project.write(
        "infra/main.tf",
        "variable \"rules\" {}\nmodule \"role\" {\n source = \"./role\"\n rules = var.rules\n}\n",
    );
    let role = r#"
variable "rules" {}
resource "random_pet" "name" {}
resource "kubernetes_cluster_role_v1" "reader" {
  metadata { name = random_pet.name.id }
  dynamic "rule" {
    for_each = var.rules
    content {
      api_groups = [""]
      resources  = [rule.value]
      verbs      = ["get"]
    }
  }
}
"#;
    project.write("infra/role/main.tf", role);
    let to = |rules: &str| {
        format!(
            "module: ../infra\nvariables: {{rules: [pods]}}\nsteps: [apply, {{configure: {{variables: {{rules: {rules}}}}}}}, apply]"
        )
    };
    project.scenario("other-rule", &to("[secrets]"));
    project.scenario("no-rule", &to("[]"));
    let (_, results) = project.run("--check clears");
    results.is("other-rule", "pass");
    assert!(results.is("no-rule", "fail 3 clears")["message"].as_str().unwrap().contains("rules"));
}
