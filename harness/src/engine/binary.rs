//! An engine's binary, and which engine it is.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    error::{Context, Error, Result},
    process,
    scenario::EngineName,
    version::{self, Version},
};

#[derive(Debug, Clone)]
pub struct Engine {
    pub name: EngineName,
    pub version: Version,
    pub binary: PathBuf,
}

impl Engine {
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
        let binary = std::path::absolute(path).usage(&what)?;
        let mut command = tokio::process::Command::new(&binary);
        command
            .arg("version")
            .current_dir(home)
            .env_clear()
            .env("HOME", home)
            .env("PATH", process::SYSTEM_PATH)
            .env("CHECKPOINT_DISABLE", "1");
        let output = tokio::time::timeout(Duration::from_secs(30), process::run(&mut command))
            .await
            .usage(&what)?
            .usage(&what)?;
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
