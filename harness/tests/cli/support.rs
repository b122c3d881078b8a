//! A temporary project in which the real binary runs.
#![allow(dead_code, reason = "each test program uses a part")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

/// The repository, which is a suite.
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_tfconform");

/// The `manifests` of a scenario about one small ConfigMap, called `settings`.
pub const CONFIG_MAP: &str = "manifests:
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: green}}
";

/// An empty folder to work in, with a `TMPDIR` of its own. The cache of binaries is the user's.
pub struct Project {
    folder: TempDir,
    temporary: TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), temporary: TempDir::new_in("/tmp").unwrap() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// The harness's `TMPDIR`.
    pub fn temporary(&self) -> &Path {
        self.temporary.path()
    }

    pub fn write(&self, relative: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Copies a folder's files to this place in the project.
    pub fn copy(&self, folder: &Path, relative: &str) {
        for file in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
            let inside = file.path().strip_prefix(folder).unwrap().display();
            self.write(&format!("{relative}/{inside}"), fs::read(file.path()).unwrap());
        }
    }

    /// Writes an executable shell script.
    pub fn script(&self, relative: &str, body: &str) -> PathBuf {
        // Another test's fork could inherit a file that this process has open for writing, and make it "busy".
        let draft = self.write(&format!("{relative}.draft"), format!("#!/bin/sh\n{body}\n"));
        assert!(Command::new("install").arg(draft).arg(self.path(relative)).status().unwrap().success());
        self.path(relative)
    }

    /// Writes `scenarios/ID.yaml`, which makes the project a suite. `body` follows a description.
    pub fn scenario(&self, id: &str, body: &str) {
        self.write(&format!("scenarios/{id}.yaml"), format!("description: A test.\n{body}"));
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn json(&self, relative: &str) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// `tfconform` with arguments that are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.folder)
            .env("TMPDIR", self.temporary())
            .stdin(Stdio::null());
        command
    }

    pub fn tfconform(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    /// `tfconform run`, with its JSON report.
    pub fn run(&self, arguments: &str) -> (Finished, Results) {
        self.run_with(arguments, |_| {})
    }

    pub fn run_with(&self, arguments: &str, prepare: impl FnOnce(&mut Command)) -> (Finished, Results) {
        let _ = fs::remove_file(self.path("report.json"));
        let mut command = self.command(&format!("run --json report.json {arguments}"));
        prepare(&mut command);
        let finished = Finished::of(&mut command);
        assert!(self.path("report.json").exists(), "no report was written:\n{}", finished.text);
        (finished, Results(self.json("report.json")["results"].as_array().unwrap().clone()))
    }

    /// The folder that a conda-forge package is unpacked in, such as `opentofu@1.11.5`.
    pub fn package(&self, package: &str) -> PathBuf {
        self.tfconform(&format!("cache fetch {package}")).exits(0).stdout.trim().into()
    }

    /// The user's cache, with all that a run on the defaults needs.
    pub fn warm_cache(&self) -> PathBuf {
        let packages =
            ["etcd@3.4.16", "kubernetes-server@1.34.3", "opentofu@1.11.5", "terraform-provider-kubernetes@3.1.0"];
        packages.map(|package| self.package(package))[0].ancestors().nth(3).unwrap().to_owned()
    }

    /// The ids and names of the live processes that this project's harnesses are, or started: each has a variable
    /// that names the project's `TMPDIR`.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let ours = |folder: PathBuf| {
            let environment = String::from_utf8_lossy(&fs::read(folder.join("environ")).ok()?).into_owned();
            let name = fs::read_to_string(folder.join("comm")).ok()?.trim().to_owned();
            environment
                .contains(self.temporary().to_str()?)
                .then_some((folder.file_name()?.to_str()?.parse().ok()?, name))
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| ours(entry.path())).collect()
    }

    /// Waits for something that is sure to happen. The limit only keeps a broken test from hanging.
    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn() -> bool) {
        let began = std::time::Instant::now();
        while !holds() {
            assert!(began.elapsed().as_secs() < 300, "never happened: {what}; processes: {:?}", self.processes());
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }

    /// The binary of a release of hashicorp/kubernetes.
    pub fn provider(&self, version: &str) -> PathBuf {
        self.plugin(&format!("kubernetes@{version}"))
    }

    /// The binary of any provider's release, such as `helm@3.1.2`.
    pub fn plugin(&self, release: &str) -> PathBuf {
        let files = walkdir::WalkDir::new(self.package(&format!("terraform-provider-{release}")));
        let is_binary = |file: &walkdir::DirEntry| {
            file.file_type().is_file() && file.file_name().to_string_lossy().starts_with("terraform-provider-")
        };
        files.into_iter().flatten().find(is_binary).unwrap().into_path()
    }
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    /// Both streams.
    pub text: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Self {
            code: output.status.code(),
            text: format!("{stdout}{}", String::from_utf8_lossy(&output.stderr)),
            stdout,
        }
    }
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "no {text:?} in:\n{}", self.text);
        self
    }
}

/// The `results` of a JSON report.
pub struct Results(pub Vec<Value>);

impl Results {
    /// The first result of a scenario.
    #[track_caller]
    pub fn of(&self, id: &str) -> &Value {
        self.0.iter().find(|result| result["scenario"] == id).unwrap_or_else(|| panic!("no result for {id}"))
    }

    /// Asserts a scenario's verdict: `pass`, or for a failure `fail 2 live`, with its step and check.
    #[track_caller]
    pub fn is(&self, id: &str, expected: &str) -> &Value {
        let result = self.of(id);
        let mut outcome = result["verdict"].as_str().unwrap().to_owned();
        if let Some(check) = result["check"].as_str() {
            outcome = format!("{outcome} {} {check}", result["step"]);
        }
        assert_eq!(outcome, expected, "{id}: {}\n{}", result["message"], result["transcript"].as_str().unwrap());
        result
    }
}

/// The working folder that `--keep` left for a result.
pub fn kept_folder(result: &Value) -> PathBuf {
    let mut notes = result["notes"].as_array().unwrap().iter().filter_map(Value::as_str);
    shlex::split(notes.find(|note| note.starts_with("kept:")).unwrap()).unwrap()[2].clone().into()
}

/// The body of a scenario whose apply makes the file `applying` in the project, and waits until that is removed.
pub fn waits_in_apply(project: &Project) -> String {
    let wait = format!("touch '{0}'; while [ -e '{0}' ]; do sleep 0.1; done", project.path("applying").display());
    format!(
        "{CONFIG_MAP}hcl: |\n  resource \"terraform_data\" \"wait\" {{\n    provisioner \"local-exec\" {{ command = \"{wait}\" }}\n  }}\nsteps: [apply]"
    )
}

/// A local cluster that `--keep` has left. It ends with its project's `TMPDIR`.
pub struct KeptCluster {
    pub project: Project,
    /// The kept run's working folder.
    pub folder: PathBuf,
    pub finished: Finished,
}

impl KeptCluster {
    pub fn start() -> Self {
        let project = Project::new();
        project.scenario("kept", &format!("{CONFIG_MAP}skip_checks: [destroys]\nsteps: [apply]"));
        let (finished, results) = project.run("--keep");
        let folder = kept_folder(results.is("kept", "pass"));
        Self { project, folder, finished }
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.join("../kubeconfig")
    }

    /// The command that runs an exported script here, with a release of hashicorp/kubernetes.
    pub fn reproduction(&self, folder: &Path, release: &str) -> Command {
        let mut command = Command::new("bash");
        command.arg(folder.join("reproduce.sh")).arg(self.kubeconfig()).env_clear().stdin(Stdio::null());
        command.env("PATH", "/usr/bin:/bin").env("HOME", self.project.path("")).env("TMPDIR", self.project.temporary());
        command.env("ENGINE", self.project.package("opentofu@1.11.5").join("bin/tofu"));
        command.env("KUBECTL", self.project.package("kubernetes-client@1.34.3").join("bin/kubectl"));
        command.env("PROVIDER_BINARY", self.project.provider(release));
        command
    }
}
