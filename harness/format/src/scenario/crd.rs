//! The CRD files that scenarios name.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tfconform_base::{Error, Result};

use crate::{object::ObjectRef, yaml};

#[derive(Debug, Clone)]
pub struct Crd {
    pub name: String,
    /// Equal for equal definitions, which can share a server.
    pub digest: String,
    pub object: Value,
}

impl Crd {
    pub const KIND: &str = "CustomResourceDefinition";

    pub fn new(object: Value) -> Self {
        Self { name: ObjectRef::of(&object).name, digest: hex::encode(Sha256::digest(object.to_string())), object }
    }

    pub fn group(&self) -> &str {
        self.object["spec"]["group"].as_str().unwrap_or_default()
    }

    /// The CRDs in a file, which may hold nothing else.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let refuse = |what| Error::Usage(format!("{} holds {what}; a CRD file holds only named CRDs", path.display()));
        let objects = yaml::objects(path)?;
        if objects.is_empty() {
            return Err(refuse("nothing".into()));
        }
        let crd = |object: Value| match ObjectRef::of(&object) {
            ObjectRef { kind, name, .. } if kind == Self::KIND && !name.is_empty() => Ok(Self::new(object)),
            other => Err(refuse(format!("the {} \"{}\"", other.kind, other.name))),
        };
        objects.into_iter().map(crd).collect()
    }
}

/// Where CRD paths are looked up, the first folder first. Each file is read once.
#[derive(Debug, Default)]
pub struct CrdFolders {
    folders: Vec<PathBuf>,
    read: Mutex<HashMap<PathBuf, Result<Arc<[Crd]>>>>,
}

impl CrdFolders {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, read: Mutex::default() }
    }

    /// The files that were asked for so far. Each will be read again.
    pub fn take_files(&self) -> Vec<PathBuf> {
        self.read.lock().expect("no panic while locked").drain().map(|(path, _)| path).collect()
    }

    pub(super) fn load(&self, named: &str, scenario: &Path) -> Result<Arc<[Crd]>> {
        let path = if named.starts_with("./") || named.starts_with("../") {
            scenario.with_file_name(named)
        } else {
            self.folders.iter().map(|folder| folder.join(named)).find(|path| path.exists()).ok_or_else(|| {
                Error::Usage(format!(
                    "the suite's crds/ has no \"{named}\"; for a file beside the scenario write ./{named}"
                ))
            })?
        };
        let mut read = self.read.lock().expect("no panic while locked");
        read.entry(path).or_insert_with_key(|path| Crd::read(path).map(Arc::from)).clone()
    }
}
