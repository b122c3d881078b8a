//! A cluster that `--keep` left running, and runs that a test stops half-way.

use std::{
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;

use crate::support::{CONFIG_MAP, Finished, Project};

/// The steps of a scenario that waits until it is stopped.
pub const WAIT_FOR_EVER: &str = "steps:\n  - apply\n  - assert: {object: settings, absent: true, within: 10m}\n";

/// A `local` one ends with its project's folders. The others end with [`Kept::remove`].
pub struct Kept {
    pub kubeconfig: PathBuf,
    pub context: String,
    pub said: Finished,
    kubectl: PathBuf,
    project: Project,
}

impl Kept {
    pub fn start(cluster: &str) -> Self {
        let project = Project::new();
        project.scenario("keep", &format!("{CONFIG_MAP}steps: [{{create: settings}}]"));
        let said = project.tfconform(&format!("run --keep --cluster {cluster}"));
        said.exits(0);
        let files = walkdir::WalkDir::new(project.temporary()).into_iter().flatten().map(walkdir::DirEntry::into_path);
        let kubeconfig =
            files.filter(|path| path.to_string_lossy().contains("/cluster-")).find(|path| path.ends_with("kubeconfig"));
        let kubectl = project.package("kubernetes-client@1.34.3").join("bin/kubectl");
        let mut kept = Self { kubeconfig: kubeconfig.unwrap(), context: String::new(), said, kubectl, project };
        kept.context = kept.kubectl("config current-context");
        kept
    }

    /// The flags that run on it.
    pub fn flags(&self) -> String {
        format!("--cluster existing --kubeconfig {} --context {}", self.kubeconfig.display(), self.context)
    }

    pub fn try_kubectl(&self, arguments: &str) -> Finished {
        let mut command = Command::new(&self.kubectl);
        command.env_clear().env("HOME", self.project.path("")).env("KUBECONFIG", &self.kubeconfig);
        Finished::of(command.args(shlex::split(arguments).unwrap()))
    }

    #[track_caller]
    pub fn kubectl(&self, arguments: &str) -> String {
        self.try_kubectl(arguments).exits(0).stdout.trim().to_owned()
    }

    /// The objects of some kinds, each with its uid and revision. What is in a Terminating namespace counts as gone.
    pub fn inventory(&self) -> Vec<String> {
        let list = self.kubectl("get namespaces,crds,clusterroles,configmaps --all-namespaces --output json");
        let list: Value = serde_json::from_str(&list).unwrap();
        let objects = list["items"].as_array().unwrap();
        let active = |name: &Value| {
            objects.iter().any(|object| object["metadata"]["name"] == *name && object["status"]["phase"] == "Active")
        };
        let stays = |object: &&Value| match &object["metadata"]["namespace"] {
            Value::Null => object["status"]["phase"] != "Terminating",
            namespace => active(namespace),
        };
        let line = |object: &Value| {
            let about = &object["metadata"];
            format!("{} {} {} {}", object["kind"], about["name"], about["uid"], about["resourceVersion"])
        };
        objects.iter().filter(stays).map(line).collect()
    }

    /// Types the command that the run printed.
    pub fn remove(&self) {
        let command = self.said.text.lines().find(|line| line.contains("rm -rf")).expect("a command that ends it");
        Finished::of(Command::new("sh").args(["-ec", command])).exits(0);
    }
}

pub struct Running(Child);

impl Running {
    /// Starts `tfconform run`, and returns once `underway` holds.
    pub fn until(project: &Project, arguments: &str, mut underway: impl FnMut() -> bool) -> Self {
        let mut command = project.command(&format!("run {arguments}"));
        let mut running = Self(command.stdout(Stdio::null()).spawn().unwrap());
        let began = Instant::now();
        while !underway() {
            assert_eq!(running.0.try_wait().unwrap(), None, "the run ended by itself");
            assert!(began.elapsed() < Duration::from_secs(300), "the run never got that far");
            std::thread::sleep(Duration::from_millis(100));
        }
        running
    }

    /// Its exit code.
    pub fn stop(mut self, signal: Signal) -> Option<i32> {
        kill(Pid::from_raw(self.0.id().cast_signed()), signal).unwrap();
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}
