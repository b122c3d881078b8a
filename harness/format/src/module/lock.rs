//! The releases that a folder's lock file names.

use std::path::Path;

use indexmap::IndexMap;
use tfconform_base::{
    error::{Error, Result},
    version::{self, Version},
};

use super::{Place, bare_source, syntax::File};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Debug, Default)]
pub struct Locked {
    /// By source, without a default registry.
    pub releases: IndexMap<String, (Version, Place)>,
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
        Ok(Self { releases })
    }
}
