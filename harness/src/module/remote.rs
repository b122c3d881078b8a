//! Modules from a registry or a repository: where an engine has installed them, and how to have it fetch one.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Place, without_credentials};
use crate::{
    error::{Context, Error, Result},
    process, scratch,
    version::{self, Range},
};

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

    /// The module's folder, as seen from `base`, unless it is absent or is not the release that the call asks for.
    pub fn folder(&self, call: &Remote) -> Option<String> {
        let manifest: Manifest = serde_json::from_slice(&fs::read(self.base.join(MANIFEST)).ok()?).ok()?;
        let record = manifest.modules.into_iter().find(|record| record.key == self.key)?;
        let is_current = same_source(&call.source, &record.source)
            && call.version.as_ref().is_none_or(|wanted| satisfies(record.version.as_deref(), wanted));
        (is_current && self.base.join(&record.dir).is_dir()).then_some(record.dir)
    }
}

/// An engine records a source in its long form, which adds words such as a host, `git::https` and `.git`.
fn same_source(written: &str, recorded: &str) -> bool {
    let words = |source: &str| source.split(['/', ':', '?', '@']).map(|word| word.replace(".git", "")).collect();
    let (written, recorded): (Vec<String>, Vec<String>) = (words(written), words(recorded));
    written.last() == recorded.last() && written.iter().all(|word| recorded.contains(word))
}

fn satisfies(installed: Option<&str>, constraints: &str) -> bool {
    let Some(Ok(installed)) = installed.map(version::release) else { return false };
    let holds = |range: &str| range.parse::<Range>().is_ok_and(|range| range.contains(&installed));
    constraints.split(',').map(str::trim).all(|constraint| {
        if let Some(excluded) = constraint.strip_prefix("!=") {
            return !holds(excluded);
        }
        // Only the last number that is written may grow.
        match constraint.strip_prefix("~>").map(str::trim) {
            Some(least) => holds(&format!(">={least}")) && least.rsplit_once('.').is_none_or(|(fixed, _)| holds(fixed)),
            None => holds(constraint),
        }
    })
}

/// The modules that were fetched for this invocation.
#[derive(Debug, Clone, Default)]
pub struct Fetched(HashMap<(String, Option<String>), PathBuf>);

impl Fetched {
    pub(super) fn get(&self, call: &Remote) -> Option<(Installed, String)> {
        let base = self.0.get(&(call.source.clone(), call.version.clone()))?;
        let manifest: Manifest = serde_json::from_slice(&fs::read(base.join(MANIFEST)).ok()?).ok()?;
        let record = manifest.modules.into_iter().find(|record| record.key == FETCHED_CALL)?;
        Some((Installed { base: base.clone(), key: record.key }, record.dir))
    }

    /// Has the engine download a module into the empty `folder`. `get` runs nothing of the module, and starts no
    /// provider. As any download, it has the user's environment, for proxies and for Git's credentials.
    pub async fn fetch(&mut self, call: &Remote, engine: &Path, folder: &Path, limit: Duration) -> Result<()> {
        let mut block = json!({"source": call.source});
        if let Some(version) = &call.version {
            block["version"] = version.as_str().into();
        }
        scratch::write(&folder.join("main.tf.json"), json!({"module": {FETCHED_CALL: block}}).to_string())?;
        let mut command = tokio::process::Command::new(engine);
        command.args(["get", "-no-color"]).current_dir(folder);
        command.env("CHECKPOINT_DISABLE", "1").env("GIT_TERMINAL_PROMPT", "0");
        for variable in ["TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_get", "TF_LOG", "TF_LOG_PATH"] {
            command.env_remove(variable);
        }
        let what = format!(
            "{}: cannot fetch module \"{}\". Run `tofu get` in your folder, or give module.{1} a stand-in",
            call.place, call.name
        );
        let output = tokio::time::timeout(limit, process::run(&mut command)).await.context(&what)??;
        self.0.insert((call.source.clone(), call.version.clone()), folder.to_owned());
        if !output.status.success() || self.get(call).is_none() {
            self.0.remove(&(call.source.clone(), call.version.clone()));
            let said = without_credentials(&Vec::from_iter(output.stderr.split_whitespace()).join(" "));
            return Err(Error::Environment(format!("{what}. The engine said: {said}")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("~> 1.2", "1.9.0", true)]
    #[case("~> 1.2", "2.0.0", false)]
    #[case("~> 1.2.3", "1.3.0", false)]
    #[case(">= 1.0, != 1.4.0", "1.4.0", false)]
    #[case("4.24.1", "4.24.1", true)]
    fn a_constraint_means_what_it_does_to_the_engine(#[case] wanted: &str, #[case] has: &str, #[case] fits: bool) {
        assert_eq!(satisfies(Some(has), wanted), fits);
    }

    #[rstest]
    #[case("a/b/aws", "registry.opentofu.org/a/b/aws", true)]
    #[case("github.com/a/b?ref=v1", "git::https://github.com/a/b.git?ref=v1", true)]
    #[case("github.com/a/b?ref=v2", "git::https://github.com/a/b.git?ref=v1", false)]
    #[case("github.com/a/b", "git::https://github.com/a/b.git?ref=v1", false)]
    fn an_installed_module_must_be_the_one_asked_for(#[case] written: &str, #[case] has: &str, #[case] same: bool) {
        assert_eq!(same_source(written, has), same);
    }
}
