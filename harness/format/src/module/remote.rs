//! Modules from a registry or a repository: where an engine has installed them, and how to have it fetch one.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tfconform_base::version;

use super::{Place, constraint::satisfies};

/// Where an engine lists the modules that it has installed.
pub const MANIFEST: &str = ".terraform/modules/modules.json";
/// The name of the one call in a folder that is made for a fetch.
const FETCHED_CALL: &str = "fetched";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Manifest {
    pub modules: Vec<Record>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Record {
    /// The names of the calls that lead to it, joined by dots.
    pub key: String,
    pub source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub dir: String,
}

/// A call of a module that is not in a local folder.
#[derive(Debug, Clone)]
pub struct Remote {
    pub name: String,
    pub source: String,
    pub version: Option<String>,
    pub place: Place,
}

impl Remote {
    /// A configuration in the JSON syntax that has only this call.
    pub fn alone(&self) -> String {
        let mut block = json!({"source": self.source});
        if let Some(version) = &self.version {
            block["version"] = version.as_str().into();
        }
        json!({"module": {FETCHED_CALL: block}}).to_string()
    }
}

/// A folder in which an engine has installed modules, and the key of one call among them.
#[derive(Debug, Clone)]
pub struct Installed {
    pub base: PathBuf,
    pub key: String,
}

impl Installed {
    pub fn call(&self, name: &str) -> Self {
        let key = if self.key.is_empty() { name.to_owned() } else { format!("{}.{name}", self.key) };
        Self { base: self.base.clone(), key }
    }

    fn record(&self) -> Option<Record> {
        let manifest: Manifest = serde_json::from_slice(&fs::read(self.base.join(MANIFEST)).ok()?).ok()?;
        manifest.modules.into_iter().find(|record| record.key == self.key)
    }

    /// The module's folder, as seen from `base`, unless it is absent or is not the release that the call asks for.
    pub fn folder(&self, call: &Remote) -> Option<String> {
        let record = self.record()?;
        let is_current = same_source(&call.source, &record.source)
            && call.version.as_ref().is_none_or(|wanted| {
                let installed = record.version.as_deref().and_then(|installed| version::release(installed).ok());
                installed.is_some_and(|installed| satisfies(&installed, wanted))
            });
        (is_current && self.base.join(&record.dir).is_dir()).then_some(record.dir)
    }
}

/// An engine records a source in its long form, which adds words such as a host, `git::https` and `.git`.
fn same_source(written: &str, recorded: &str) -> bool {
    let words = |source: &str| source.split(['/', ':', '?', '@']).map(|word| word.replace(".git", "")).collect();
    let (written, recorded): (Vec<String>, Vec<String>) = (words(written), words(recorded));
    written.last() == recorded.last() && written.iter().all(|word| recorded.contains(word))
}

/// The modules that were fetched for this invocation.
#[derive(Debug, Clone, Default)]
pub struct Fetched(HashMap<(String, Option<String>), PathBuf>);

impl Fetched {
    pub(super) fn get(&self, call: &Remote) -> Option<(Installed, String)> {
        let base = self.0.get(&(call.source.clone(), call.version.clone()))?;
        let installed = Installed { base: base.clone(), key: FETCHED_CALL.into() };
        installed.record().map(|record| (installed, record.dir))
    }

    /// Notes that an engine has run `get` on [`Remote::alone`] in `folder`. Says whether the module is there.
    pub fn add(&mut self, call: &Remote, folder: &Path) -> bool {
        self.0.insert((call.source.clone(), call.version.clone()), folder.to_owned());
        self.get(call).is_some()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("a/b/aws", "registry.opentofu.org/a/b/aws", true)]
    #[case("github.com/a/b?ref=v1", "git::https://github.com/a/b.git?ref=v1", true)]
    #[case("github.com/a/b?ref=v2", "git::https://github.com/a/b.git?ref=v1", false)]
    #[case("github.com/a/b", "git::https://github.com/a/b.git?ref=v1", false)]
    fn an_installed_module_must_be_the_one_asked_for(#[case] written: &str, #[case] has: &str, #[case] same: bool) {
        assert_eq!(same_source(written, has), same);
    }
}
