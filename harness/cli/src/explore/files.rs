//! A folder of scenarios, with the CRDs that they need beside them.

use std::{
    cell::RefCell,
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tfconform_base::{
    Context, Result,
    output::{self, Access},
};
use tfconform_format::{
    scenario::{Crd, CrdFolders, Scenario},
    yaml,
};

const JOURNAL: &str = "explored.jsonl";

pub struct ScenarioFolder {
    root: PathBuf,
    crds: CrdFolders,
    /// The path of each CRD that has been written, by its digest.
    written: RefCell<HashMap<String, String>>,
}

impl ScenarioFolder {
    pub fn create(root: &Path) -> Result<Self> {
        let what = format!("cannot write findings in {}", root.display());
        Access::Private.make_folder(root).and_then(|()| tempfile::tempfile_in(root)).usage(what)?;
        output::check_update(&root.join(JOURNAL), is_journal)?;
        Ok(Self { root: root.to_owned(), crds: CrdFolders::default(), written: RefCell::default() })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The path of the file in which explorations keep their answers, and that file, open for more lines.
    pub fn journal(&self) -> Result<(PathBuf, fs::File)> {
        let path = self.root.join(JOURNAL);
        output::append_to(&path, is_journal).map(|file| (path, file))
    }

    /// Writes a CRD, and returns the path by which a scenario in this folder names it. The name holds a digest, so
    /// that a later exploration with another definition leaves earlier findings as they were.
    pub fn add_crd(&self, crd: &Crd) -> Result<String> {
        if let Some(path) = self.written.borrow().get(&crd.digest) {
            return Ok(path.clone());
        }
        let (stem, text) = (format!("crds/{}-{}", file_word(&crd.name), &crd.digest[..8]), yaml::write(&crd.object));
        let path = format!("./{}", output::share(&self.root, &stem, &text, Access::Private)?);
        self.written.borrow_mut().insert(crd.digest.clone(), path.clone());
        Ok(path)
    }

    /// The scenario that this document would be as a file of the folder, so that a finding is just what ran.
    pub fn load(&self, document: &Value) -> Result<Scenario> {
        crate::suite::from_text(&yaml::write(document), "case", &self.root.join("case.yaml"), &self.crds)
    }

    /// Writes a scenario under a name that starts with `stem`. It never replaces a file: one may have been edited.
    pub fn add(&self, stem: &str, text: &str) -> Result<PathBuf> {
        output::create_numbered(&self.root, stem, text, Access::Private)
    }
}

/// Whether a text starts as our journal does. A run that was killed early may have left only a part of that.
fn is_journal(text: &str) -> bool {
    const START: &str = r#"{"answer":[""#;
    text.starts_with(START) || START.starts_with(text)
}

/// Someone else's name as a part of a file's.
pub fn file_word(name: &str) -> String {
    name.to_lowercase().chars().take(120).map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }).collect()
}
