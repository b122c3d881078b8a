//! An engine as a user runs it, on a cluster that is already up.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::support::{Finished, KeptCluster, Project};

pub struct Peer(KeptCluster);

/// An engine with one release of one provider.
pub struct Engine {
    binary: PathBuf,
    settings: PathBuf,
    kubeconfig: PathBuf,
}

impl Peer {
    pub fn start() -> Self {
        Self(KeptCluster::start())
    }

    /// `provider` is one of HashiCorp's, as in `helm@3.1.2`.
    pub fn engine(&self, project: &Project, name: &str, provider: &str) -> Engine {
        let package = if name == "tofu" { "opentofu@1.11.5" } else { "terraform@1.15.5" };
        let plugin = project.plugin(provider);
        let source = format!("hashicorp/{}", provider.split_once('@').unwrap().0);
        let overrides = format!("dev_overrides {{ {source:?} = {:?} }}", plugin.parent().unwrap());
        Engine {
            binary: project.package(package).join("bin").join(name),
            settings: project
                .write(&format!("{provider}.tfrc"), format!("provider_installation {{\n{overrides}\n}}\n")),
            kubeconfig: self.0.kubeconfig(),
        }
    }
}

impl Engine {
    pub fn run(&self, folder: &Path, arguments: &str) {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null()).env_clear();
        command.env("HOME", folder).env("TF_CLI_CONFIG_FILE", &self.settings).env("CHECKPOINT_DISABLE", "1");
        Finished::of(command.env("KUBE_CONFIG_PATH", &self.kubeconfig)).exits(0);
    }
}
