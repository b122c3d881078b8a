//! Signals, a cluster that dies, and providers that misbehave.

use std::{
    fs,
    os::unix::fs::OpenOptionsExt,
    process::{Child, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::support::{CONFIG_MAP, Finished, Project, waits_in_apply};

/// A harness that has one result, and is in the middle of an apply.
fn busy(project: &Project) -> Child {
    project.scenario("a-quick", &format!("{CONFIG_MAP}steps: [plan]"));
    project.scenario("b-waits", &waits_in_apply(project));
    let child = project
        .command("run --jobs 1 --json report.json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    project.until("the apply has begun", || project.path("applying").exists());
    child
}

fn signal(id: u32, signal: Signal) {
    kill(Pid::from_raw(id.cast_signed()), signal).unwrap();
}

fn folders(project: &Project) -> usize {
    fs::read_dir(project.temporary()).unwrap().count()
}

#[rstest::rstest]
fn a_signal_ends_everything_and_the_results_so_far_are_reported(
    #[values(Signal::SIGINT, Signal::SIGTERM)] sent: Signal,
) {
    let project = Project::new();
    let harness = busy(&project);
    signal(harness.id(), sent);
    Finished::from(harness.wait_with_output().unwrap()).exits(130).says("1 pass, interrupted");
    assert_eq!(project.json("report.json")["results"][0]["scenario"], "a-quick");
    project.until("every child has gone", || project.processes().is_empty());
    assert_eq!(folders(&project), 0);
}

/// The input is a pipe that never ends, so the command is reading for as long as it lives.
#[rstest::rstest]
fn a_signal_ends_a_command_that_is_reading(
    #[values(Signal::SIGINT, Signal::SIGTERM)] sent: Signal,
    #[values(
        "run --profile endless.yaml",
        "explore endless.yaml --out found",
        "rehearse infra --from 2.38.0 --stand-ins endless.yaml",
        "site --out site --profile endless.yaml",
        "report endless.yaml"
    )]
    command: &str,
) {
    let project = Project::new();
    project.write("infra/main.tf", r#"resource "kubernetes_namespace_v1" "a" {}"#);
    nix::unistd::mkfifo(&project.path("endless.yaml"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let harness = project.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut writing = fs::File::options();
    writing.write(true).custom_flags(nix::fcntl::OFlag::O_NONBLOCK.bits());
    let pipe = std::cell::RefCell::new(None);
    project
        .until("it reads", || writing.open(project.path("endless.yaml")).map(|open| pipe.replace(Some(open))).is_ok());
    signal(harness.id(), sent);
    Finished::from(harness.wait_with_output().unwrap()).exits(130);
    project.until("every child has gone", || project.processes().is_empty());
    assert_eq!(folders(&project), 0);
}

#[test]
fn the_next_run_clears_up_after_a_sigkill_and_spares_a_live_run() {
    let project = Project::new();
    let mut harness = busy(&project);
    project.tfconform("run nothing-like-this").exits(2);
    assert_eq!(folders(&project), 1, "a live run's folder was removed");

    harness.kill().unwrap();
    harness.wait().unwrap();
    project.until("every child has gone", || project.processes().is_empty());
    assert_eq!(folders(&project), 1);
    project.tfconform("run nothing-like-this").exits(2);
    assert_eq!(folders(&project), 0);
}

#[test]
fn an_api_server_that_dies_is_an_error() {
    let project = Project::new();
    let harness = busy(&project);
    let (server, _) = project.processes().into_iter().find(|(_, name)| name == "kube-apiserver").unwrap();
    signal(server, Signal::SIGKILL);
    fs::remove_file(project.path("applying")).unwrap();
    Finished::from(harness.wait_with_output().unwrap()).exits(3).says("the cluster died: kube-apiserver ended");
    assert_eq!(project.json("report.json")["results"][1]["verdict"], "error");
}

#[test]
fn a_provider_that_hangs_crashes_or_floods_fails_only_its_own_run() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    project.script("hangs", "exec sleep 100000");
    project.script("crashes", "echo 'panic: at once' >&2; exit 2");
    project.script("floods", "yes 'a line of noise' | head -c 20000000 >&2; exec yes");
    let (finished, results) =
        project.run("--timeout 20s --provider ./hangs --provider ./crashes --provider ./floods --provider 3.1.0");
    finished.exits(1).says("timed out");
    let verdicts: Vec<_> = results.0.iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["fail", "fail", "fail", "pass"], "{}", finished.text);
    assert!(project.read("report.json").len() < 100_000);
    project.until("every child has gone", || project.processes().is_empty());
}

/// KUBEBUILDER_ASSETS with the real binaries, and an API server that fails as `fault` says before it starts.
fn assets(project: &Project, fault: &str) -> std::path::PathBuf {
    let server = project.package("kubernetes-server@1.34.3").join("bin/kube-apiserver");
    project.script("assets/kube-apiserver", &format!("{fault}\nexec '{}' \"$@\"", server.display()));
    std::os::unix::fs::symlink(project.package("etcd@3.4.16").join("bin/etcd"), project.path("assets/etcd")).unwrap();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    project.path("assets")
}

#[test]
fn a_port_that_is_taken_is_tried_again_and_then_an_error() {
    let taken = "echo 'failed to listen: bind: address already in use'; exit 1";
    let project = Project::new();
    let once = assets(&project, &format!("if /bin/mkdir '{}'; then {taken}; fi", project.path("tried").display()));
    Finished::of(project.command("run").env("KUBEBUILDER_ASSETS", once)).exits(0);

    let project = Project::new();
    let always = assets(&project, taken);
    Finished::of(project.command("run").env("KUBEBUILDER_ASSETS", always)).exits(3).says("address already in use");
}

#[test]
fn a_full_disk_is_an_error() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    let tofu = project.package("opentofu@1.11.5").join("bin/tofu");
    project.script("tofu", &format!("ln -sf /dev/full saved.tfplan; exec '{}' \"$@\"", tofu.display()));
    let (finished, results) = project.run("--engine ./tofu --markdown /dev/full");
    finished.exits(3).says("cannot write /dev/full: No space left on device");
    assert!(results.is("plans", "error")["message"].as_str().unwrap().contains("no space left on device"));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = Finished::of(Project::new().command("list").stdout(writer));
    assert_eq!(finished.exits(0).text, "");
}

#[test]
fn an_api_server_that_stalls_is_not_the_providers_time_out() {
    let project = Project::new();
    project.scenario("plans", &format!("{CONFIG_MAP}steps: [plan]"));
    let (tofu, marker) = (project.package("opentofu@1.11.5").join("bin/tofu"), project.path("planning"));
    let wait = format!("touch '{0}'; while [ -e '{0}' ]; do sleep 0.1; done", marker.display());
    project.script("tofu", &format!("if [ \"$1\" = plan ]; then {wait}; fi; exec '{}' \"$@\"", tofu.display()));
    let mut command = project.command("run --engine ./tofu --timeout 25s --fresh-provider");
    let harness = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    project.until("the plan is about to begin", || marker.exists());

    let (server, _) = project.processes().into_iter().find(|(_, name)| name == "kube-apiserver").unwrap();
    signal(server, Signal::SIGSTOP);
    fs::remove_file(&marker).unwrap();
    let is_running = || project.processes().iter().any(|(_, name)| name.starts_with("terraform-prov"));
    project.until("the provider runs", is_running);
    project.until("the engine was cut off", || !project.processes().iter().any(|(_, name)| name == "tofu"));
    signal(server, Signal::SIGCONT);
    let finished = Finished::from(harness.wait_with_output().unwrap());
    // Which comes first depends on whether the recorder still has a connection open.
    let causes = ["the API server left a request unanswered", "the recorder lost the API server"];
    assert!(causes.iter().any(|cause| finished.exits(3).text.contains(cause)), "{}", finished.text);
}
