//! A folder of scenarios, with the CRDs that they need beside them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    error::{Context, Result},
    scenario::{Crd, CrdFolders, Scenario},
    scratch, yaml,
};

pub struct Folder {
    root: PathBuf,
    crds: CrdFolders,
}

impl Folder {
    pub fn create(root: &Path) -> Result<Self> {
        let what = format!("cannot write findings in {}", root.display());
        fs::create_dir_all(root).and_then(|()| tempfile::tempfile_in(root)).usage(what)?;
        Ok(Self { root: root.to_owned(), crds: CrdFolders::default() })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Writes a CRD, and returns the path by which a scenario in this folder names it. The name holds a digest, so
    /// that a later exploration with another definition leaves earlier findings as they were.
    pub fn add_crd(&self, crd: &Crd) -> Result<String> {
        let named = format!("./crds/{}-{}.yaml", file_word(&crd.name), &crd.digest[..8]);
        if !self.root.join(&named).exists() {
            scratch::publish(&self.root.join(&named), yaml::write(&crd.object))?;
        }
        Ok(named)
    }

    /// The scenario that this document would be as a file of the folder, so that a finding is just what ran.
    pub fn load(&self, document: &Value) -> Result<Scenario> {
        crate::suite::from_text(&yaml::write(document), "case", &self.root.join("case.yaml"), &self.crds)
    }

    /// Writes a scenario under a name that starts with `stem`. It never replaces a file: one may have been edited.
    pub fn add(&self, stem: &str, text: &str) -> Result<PathBuf> {
        let name = |number| if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") };
        let path = (1..).map(|number| self.root.join(name(number))).find(|path| path.symlink_metadata().is_err());
        let path = path.expect("a folder has a last file");
        scratch::publish(&path, text).map(|()| path)
    }
}

/// Someone else's name as a part of a file's.
pub fn file_word(name: &str) -> String {
    name.to_lowercase().chars().take(120).map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }).collect()
}
