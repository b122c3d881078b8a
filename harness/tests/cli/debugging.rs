//! Looking inside a run: `--trace`, `--attach` and `--watch`, each with the real provider.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rstest::rstest;

use crate::support::{CONFIG_MAP, Project, kept_folder};

/// A process that a test started, with its output in a file of the project.
struct Started(Child);

impl Started {
    fn new(project: &Project, command: &mut Command, log: &str) -> Self {
        let log = File::create(project.path(log)).unwrap();
        Self(command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id().cast_signed()), signal).unwrap();
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts a provider with its debug flag, and gives the `--attach` flag with the line that it printed.
fn debugged(project: &Project, release: &str, variables: &[(&str, &Path)]) -> (Started, String) {
    let mut command = Command::new(project.provider(release));
    command.arg("-debug").env_clear().env("TMPDIR", project.temporary()).envs(variables.iter().copied());
    let provider = Started::new(project, &mut command, "provider.log");
    let line = || {
        let log = project.read("provider.log");
        log.lines().map(str::trim).find(|line| line.contains("TF_REATTACH") && line.ends_with('\'')).map(str::to_owned)
    };
    project.until("the provider prints its address", || line().is_some());
    (provider, format!("--attach {}", shlex::try_quote(&line().unwrap()).unwrap()))
}

#[test]
fn a_trace_shows_a_typed_resources_request_as_json_and_holds_no_credentials() {
    let project = Project::new();
    let metadata = "metadata {\n      name = \"word\"\n      namespace = var.namespace\n    }";
    let hcl = format!(
        "  resource \"kubernetes_secret_v1\" \"word\" {{\n    {metadata}\n    data = {{ word = \"first\" }}\n  }}"
    );
    project.scenario("typed", &format!("hcl: |\n{hcl}\nsteps: [apply]"));
    let (_, results) = project.run("--trace trace --keep");
    let kubeconfig = fs::read_to_string(kept_folder(results.is("typed", "pass")).join("../kubeconfig")).unwrap();
    let kubeconfig: serde_json::Value = serde_yaml::from_str(&kubeconfig).unwrap();
    let token = kubeconfig["users"][0]["user"]["token"].as_str().unwrap();

    let requests = project.json("trace/typed/kubernetes-3.1.0_tofu-1.11.5_1.34.3/01-apply/3-apply/requests.json");
    let create = requests.as_array().unwrap().iter().find(|request| request["method"] == "POST").unwrap();
    assert_eq!((&create["body"]["stringData"]["word"], &create["answer"]["kind"]), (&"first".into(), &"Secret".into()));
    for file in walkdir::WalkDir::new(project.path("trace")).into_iter().flatten().filter(|file| file.path().is_file())
    {
        let text = fs::read_to_string(file.path()).unwrap();
        assert!(!text.contains(token) && !text.contains("Bearer"), "{}", file.path().display());
    }
}

#[test]
fn an_attached_provider_does_one_run_and_is_left_running() {
    let project = Project::new();
    let (mut provider, attach) = debugged(&project, "3.1.0", &[]);
    project.tfconform(&format!("run --tag smoke {attach}")).exits(2).says("--attach does one run");

    let (finished, results) = project.run(&format!("configmap/annotate --trace trace {attach}"));
    finished.exits(0);
    let result = results.is("configmap/annotate", "known-bug 3 live");
    assert_eq!((&result["provider"]["path"], &result["snapshot"]), (&"attached".into(), &"match".into()));
    assert_eq!(provider.0.try_wait().unwrap(), None);
    project.tfconform(&format!("run configmap/annotate {attach}")).exits(2).says("start it again");

    drop(provider);
    project.tfconform(&format!("run configmap/annotate {attach}")).exits(2).says("no provider listens");
}

#[test]
fn a_provider_whose_variables_name_a_cluster_is_refused() {
    let project = Project::new();
    let (_provider, attach) = debugged(&project, "3.1.0", &[("KUBE_CONFIG_PATH", &project.write("kubeconfig", ""))]);
    project
        .tfconform(&format!("run configmap/annotate {attach}"))
        .exits(2)
        .says("has KUBE_CONFIG_PATH set")
        .says("env -i");
}

#[rstest]
#[case::not_json("nonsense", "give the value of TF_REATTACH_PROVIDERS")]
#[case::no_provider("{}", "exactly one provider")]
#[case::no_profile(r#"{"a/b": {"Pid": 1, "Addr": {"Network": "unix", "String": "none"}}}"#, "no profile")]
fn a_wrong_attach_value_is_explained(#[case] value: &str, #[case] explanation: &str) {
    Project::new().tfconform(&format!("run configmap/annotate --attach '{value}'")).exits(2).says(explanation);
}

#[test]
fn watch_runs_each_whole_binary_and_each_edit_on_one_cluster() {
    let project = Project::new();
    let [broken, mended] = ["2.28.1", "2.29.0"].map(|release| fs::read(project.provider(release)).unwrap());
    let hcl = "hcl: |\n  data \"kubernetes_secret_v1\" \"absent\" {\n    metadata { name = \"absent\" }\n  }\n";
    project.scenario("secret", &format!("{hcl}steps: [plan]"));
    project.script("provider", "");
    project.write("provider", broken);
    let mut command = project.command("run secret --watch --provider provider --json report.json");
    let mut watch = Started::new(&project, &mut command, "watch.log");
    let said = |text: &str, times| project.until(text, || project.read("watch.log").matches(text).count() == times);
    let verdict = |round| {
        said("Waiting for a change", round);
        project.json("report.json")["results"][0]["verdict"].clone()
    };
    let servers = || Vec::from_iter(project.processes().into_iter().filter(|(_, name)| name == "kube-apiserver"));
    assert_eq!(verdict(1), "fail");
    let first_servers = servers();
    assert_eq!(first_servers.len(), 1);

    project.write("provider", &mended[..mended.len() / 3]);
    said("it cannot be started yet", 1);
    project.write("provider", &mended);
    assert_eq!(verdict(2), "pass");

    project.scenario("secret", "steps: [aply]");
    said("Waiting for a change", 3);
    said("did you mean `apply`", 1);
    project.scenario("secret", &format!("{CONFIG_MAP}steps: [plan: {{expect: delete}}]"));
    assert_eq!(verdict(4), "fail");
    assert_eq!(servers(), first_servers);

    let resource = "resource \"kubernetes_namespace_v1\" \"a\" {\n  metadata { name = file(\"a.txt\") }\n}";
    project.write("module/main.tf", resource);
    project.write("module/a.txt", "first");
    project.scenario("secret", "module: ../module\nsteps: [plan]");
    assert_eq!(verdict(5), "pass", "{}", project.read("watch.log"));
    project.write("module/a.txt", "not a name");
    assert_ne!(verdict(6), "pass");

    watch.signal(Signal::SIGINT);
    assert_eq!(watch.0.wait().unwrap().code(), Some(130));
    project.until("all processes end", || project.processes().is_empty());
}
