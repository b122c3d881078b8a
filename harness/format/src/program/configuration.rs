//! What the engine is given at one point of a scenario, and the changes to it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::ChartSource;
use crate::{hcl::Outline, module::Inputs};

#[derive(Debug, Clone, Default)]
pub struct Configuration {
    pub manifests: IndexMap<String, Arc<Value>>,
    pub hcl: Option<Arc<Source>>,
    pub files: IndexMap<String, Arc<Source>>,
    /// Its safe copy is made during the run, since that depends on the releases and on the cluster.
    pub module: Option<Arc<Inputs>>,
    /// Those that the harness serves, by their paths in the scenario.
    pub charts: IndexMap<String, ChartSource>,
}

/// A text, and what it declares if it is Terraform.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub outline: Outline,
}

/// One part of a configuration gets new contents, or with `None` is removed.
#[derive(Debug, Clone)]
pub enum Revision {
    Manifest(String, Option<Arc<Value>>),
    Hcl(Option<Arc<Source>>),
    File(String, Option<Arc<Source>>),
    Module(Arc<Inputs>),
    Charts(IndexMap<String, ChartSource>),
}

impl Source {
    pub fn file(path: &str, text: String) -> Arc<Self> {
        Arc::new(Self { outline: Outline::of_file(path, &text), text })
    }
}

impl Configuration {
    pub fn apply(&mut self, change: &Revision) {
        fn set<T>(parts: &mut IndexMap<String, Arc<T>>, name: &str, contents: &Option<Arc<T>>) {
            match contents {
                Some(contents) => parts.insert(name.to_owned(), contents.clone()),
                None => parts.shift_remove(name),
            };
        }
        match change {
            Revision::Manifest(name, manifest) => set(&mut self.manifests, name, manifest),
            Revision::File(path, source) => set(&mut self.files, path, source),
            Revision::Module(inputs) => self.module = Some(inputs.clone()),
            Revision::Charts(charts) => self.charts.clone_from(charts),
            Revision::Hcl(source) => self.hcl.clone_from(source),
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.hcl.iter().chain(self.files.values()).map(Arc::as_ref)
    }
}
