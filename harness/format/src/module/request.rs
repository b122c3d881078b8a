//! All that a copy depends on.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::{Fetched, Runnable, StandIns, bare_source};

/// A root module, and what the user gives to it.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    pub folder: PathBuf,
    pub variables: IndexMap<String, Value>,
    pub var_files: Vec<PathBuf>,
    pub stand_ins: StandIns,
    pub keeps_imports: bool,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub folder: &'a Path,
    /// These win over every file. A string for a variable of a collection type is read as HCL, as `-var` reads it.
    pub variables: &'a IndexMap<String, Value>,
    pub var_files: &'a [PathBuf],
    pub stand_ins: &'a StandIns,
    /// Any other provider is foreign.
    pub providers: &'a [Runnable],
    pub fetched: &'a Fetched,
    pub is_tofu: bool,
    pub has_kubelet: bool,
    /// Whether `import` blocks stay. In a first configuration they name objects that only the real cluster has.
    pub keeps_imports: bool,
}

impl<'a> Request<'a> {
    pub(super) fn provider(&self, source: &str) -> Option<&'a Runnable> {
        self.providers.iter().find(|provider| bare_source(&provider.source) == source)
    }
}
