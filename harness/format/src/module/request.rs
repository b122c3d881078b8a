//! All that a copy depends on.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::version::Version;

use super::{ClusterNames, Fetched, Runnable, StandIns, bare_source};

/// A root module, and what the user gives to it.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    pub folder: PathBuf,
    /// The git revision at which to read the folder, in place of the working tree.
    pub revision: Option<String>,
    /// These win over every file. A string for a variable of a collection type is read as HCL, as `-var` reads it.
    pub variables: IndexMap<String, Value>,
    pub var_files: Vec<PathBuf>,
    pub stand_ins: StandIns,
    /// Whether `import` blocks stay. In a first configuration they name objects that only the real cluster has.
    pub keeps_imports: bool,
    pub rehearsing: Option<Rehearsing>,
}

/// What a rehearsal asks of a copy.
#[derive(Debug, Clone, Default)]
pub struct Rehearsing {
    /// The folder whose name and place the copy has. It is the same on both sides of an upgrade.
    pub place: PathBuf,
    pub workspace: String,
    /// If each resource is to get one small change: the word that it adds.
    pub next_change: Option<&'static str>,
    /// On the new side, if its folder is another than the old side's.
    pub old_side: Option<Box<Inputs>>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub inputs: &'a Inputs,
    /// Any other provider is foreign.
    pub providers: &'a [Runnable],
    pub fetched: &'a Fetched,
    pub is_tofu: bool,
    pub engine_version: &'a Version,
    /// The file that leads to the run's cluster.
    pub kubeconfig: &'a Path,
    /// Those of [`Rehearsing::old_side`].
    pub old_clusters: &'a ClusterNames,
}

impl<'a> Request<'a> {
    pub(super) fn provider(&self, source: &str) -> Option<&'a Runnable> {
        self.providers.iter().find(|provider| bare_source(&provider.source) == source)
    }

    pub(super) fn rehearses(&self) -> bool {
        self.inputs.rehearsing.is_some()
    }
}
