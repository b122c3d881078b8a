//! What `init` has left in a folder: the releases in its lock file, and its selected workspace.

use std::path::Path;

use indexmap::IndexMap;
use tfconform_base::{
    Error, Result,
    version::{self, Version},
};

use super::{Place, bare_source, folder::Folder, syntax::File};
use crate::scenario::EngineName;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Debug, Default)]
pub struct Locked {
    /// By source, without a default registry.
    pub releases: IndexMap<String, (Version, Place)>,
    /// The engine whose registry it names.
    pub engine: Option<EngineName>,
}

impl Locked {
    /// Empty if the folder has no lock file.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let (file, mut releases) = (File::read(&path)?, IndexMap::new());
        for block in file.entries.iter().filter(|entry| entry.name == "provider") {
            let written = block.child("version").and_then(|version| version.value.as_str()).unwrap_or_default();
            let place = file.place(block.span.start);
            let release = version::release(written).map_err(|why| Error::Usage(format!("{place}: {why}")))?;
            releases.insert(bare_source(block.label(0)), (release, place));
        }
        let names = |registry: &str| file.entries.iter().any(|block| block.label(0).starts_with(registry));
        let registries =
            [("registry.opentofu.org/", EngineName::Tofu), ("registry.terraform.io/", EngineName::Terraform)];
        Ok(Self {
            releases,
            engine: registries.into_iter().find(|(registry, _)| names(registry)).map(|(_, name)| name),
        })
    }
}

/// The one that `workspace select` chose, or else the only one that a `cloud` block allows.
pub fn selected_workspace(folder: &Path) -> String {
    let data = std::env::var_os("TF_DATA_DIR").unwrap_or(".terraform".into());
    let selected =
        std::fs::read_to_string(folder.join(data).join("environment")).ok().map(|name| name.trim().to_owned());
    let of_cloud = || {
        let folder = Folder::read(folder, true).ok()?;
        let cloud = folder
            .top_level()
            .filter(|block| block.entry.name == "terraform")
            .find_map(|it| it.entry.child("cloud"))?;
        Some(cloud.child("workspaces")?.child("name")?.value.as_str()?.to_owned())
    };
    selected.filter(|name| !name.is_empty()).or_else(of_cloud).unwrap_or_else(|| "default".into())
}
