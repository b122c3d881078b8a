//! An engine's binary, and which engine it is.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};

use tfconform_base::{
    Context, Error, Result,
    version::{self, Version},
};
use tfconform_format::scenario::EngineName;

use crate::process;

#[derive(Debug, Clone)]
pub struct Engine {
    pub name: EngineName,
    pub version: Version,
    pub binary: PathBuf,
}

impl Engine {
    /// Why no scenario can run under this release, if that is so.
    pub fn too_old(version: &Version) -> Option<String> {
        (*version < Version::new(0, 15, 3))
            .then(|| format!("needs engine version 0.15.3, since {version} has no `plan -json`"))
    }

    /// The conda-forge package of an engine, and its pinned release.
    pub fn package(name: EngineName) -> (&'static str, Version) {
        match name {
            EngineName::Tofu => ("opentofu", Version::new(1, 11, 5)),
            EngineName::Terraform => ("terraform", Version::new(1, 15, 5)),
        }
    }

    /// Asks a binary what it is. `home` is an empty folder for it to run in.
    pub async fn identify(path: &Path, home: &Path) -> Result<Self> {
        let what = format!("--engine {}", path.display());
        let binary = behind_wrapper(std::path::absolute(path).usage(&what)?);
        let mut command = tokio::process::Command::new(&binary);
        command.arg("version").current_dir(home).env_clear().env("HOME", home);
        command.envs([("PATH", process::SYSTEM_PATH), ("CHECKPOINT_DISABLE", "1")]);
        let output = tokio::time::timeout(Duration::from_secs(30), process::run(&mut command)).await;
        let output = output.usage(&what)?.usage(&what)?;
        let mut words = output.stdout.split_whitespace();
        let name = match words.next() {
            Some("OpenTofu") => Some(EngineName::Tofu),
            Some("Terraform") => Some(EngineName::Terraform),
            _ => None,
        };
        match (name, words.next().map(version::release)) {
            (Some(name), Some(Ok(version))) => Ok(Self { name, version, binary }),
            _ => Err(Error::Usage(format!("{what}: its `version` command names neither OpenTofu nor Terraform"))),
        }
    }
}

/// The GitHub actions `hashicorp/setup-terraform` and `opentofu/setup-opentofu` rename the engine to `NAME-bin`, and
/// put a Node.js script in its place. That script needs the job's environment, and changes output and exit codes.
fn behind_wrapper(path: PathBuf) -> PathBuf {
    let target = path.canonicalize().unwrap_or_else(|_| path.clone());
    let mut first_line = [0; 19];
    let is_node_script = File::open(&target).and_then(|mut file| file.read_exact(&mut first_line)).is_ok()
        && first_line == *b"#!/usr/bin/env node";
    let mut renamed = target.into_os_string();
    renamed.push("-bin");
    if is_node_script && Path::new(&renamed).is_file() { renamed.into() } else { path }
}
