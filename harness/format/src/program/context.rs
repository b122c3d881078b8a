//! What a verb knows of the steps before it, and where it reports a mistake.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;
use tfconform_base::json::FieldPath;

use super::{Configuration, Resource, Revision, Target};
use crate::{
    hcl::Address,
    object::ObjectRef,
    scenario::{Check, Object, Scenario},
};

/// How many names a message lists.
const MOST_NAMES: usize = 20;

/// A place in the scenario's file, and what is wrong there.
pub type Mistake = (FieldPath, String);

pub struct Context<'a> {
    pub scenario: &'a Scenario,
    /// The number of the step that is being compiled.
    pub step: Option<usize>,
    pub configuration: Configuration,
    pub has_saved_plan: bool,
    /// Whether an earlier step may have put something into the state.
    pub has_state: bool,
    /// How many values the edits so far have copied.
    pub copied: usize,
    /// What [`Self::beside`] has given.
    pub paths: Vec<PathBuf>,
    /// Each manifest as it last was. One that was removed can still be expected to be deleted, or to be absent.
    manifests: HashMap<String, Arc<Value>>,
    /// By message, since the same mistake in a second step tells nothing new.
    mistakes: IndexMap<String, Mistake>,
}

impl<'a> Context<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (step, configuration, has_saved_plan, has_state, copied, paths, manifests, mistakes) = Default::default();
        Self { scenario, step, configuration, has_saved_plan, has_state, copied, paths, manifests, mistakes }
    }

    /// Within a step, the message continues "step N".
    pub fn reject(&mut self, at: &FieldPath, message: impl Into<String>) {
        let (message, step) = (message.into(), self.step.map(|number| format!("step {number} ")).unwrap_or_default());
        self.mistakes.entry(message).or_insert_with_key(|message| (at.clone(), format!("{step}{message}")));
    }

    pub fn require(&mut self, holds: bool, at: &FieldPath, message: &str) {
        if !holds {
            self.reject(at, message);
        }
    }

    /// Where a path that the scenario names leads. Every such path goes through here, so that `sweep` and `--watch`
    /// notice when its files change.
    pub fn beside(&mut self, path: &Path) -> PathBuf {
        let full = self.scenario.path.parent().unwrap_or(Path::new("")).join(path);
        self.paths.push(full.clone());
        full
    }

    pub fn mistakes(self) -> Vec<Mistake> {
        self.mistakes.into_values().collect()
    }

    pub fn change(&mut self, change: Revision) -> Revision {
        if let Revision::Manifest(name, Some(manifest)) = &change {
            self.manifests.insert(name.clone(), manifest.clone());
        }
        self.configuration.apply(&change);
        change
    }

    pub fn no_such_manifest(&self, name: &str) -> String {
        let manifests = &self.configuration.manifests;
        let more = (manifests.len() > MOST_NAMES).then_some("…");
        match manifests.keys().map(String::as_str).take(MOST_NAMES).chain(more).join(", ") {
            names if names.is_empty() => format!("\"{name}\", but there are no manifests"),
            names => format!("\"{name}\", but the manifests are: {names}"),
        }
    }

    /// The manifest as it last was. It is null if there never was one.
    pub fn manifest(&mut self, name: &str, at: &FieldPath) -> Arc<Value> {
        self.manifests.get(name).cloned().unwrap_or_else(|| {
            self.reject(at, format!("names {}", self.no_such_manifest(name)));
            Arc::default()
        })
    }

    pub fn resource(&mut self, resource: &str, at: &FieldPath) -> Resource {
        if !resource.contains('.') {
            self.manifest(resource, at);
        } else if Address::parse(resource).is_none() {
            let example = "kubernetes_secret_v1.main";
            self.reject(at, format!("names \"{resource}\", which is not a Terraform address such as {example}"));
        }
        Resource(resource.to_owned())
    }

    pub fn target(&mut self, object: &Object, at: &FieldPath) -> Target {
        let (label, at) = (object.to_string(), at.key("object"));
        match object {
            Object::Other(object) => Target::Object { label, object: object.clone() },
            Object::Named(address) if address.contains('.') => Target::MadeBy(self.resource(address, &at).0),
            Object::Named(name) => Target::Object { label, object: ObjectRef::of(&self.manifest(name, &at)) },
        }
    }

    /// `what` starts the message.
    pub fn whole_object(&mut self, object: &Value, at: &FieldPath, what: &str) {
        let ObjectRef { api_version, kind, name, namespace } = ObjectRef::of(object);
        if [api_version, kind, name].contains(&String::new())
            || (namespace.is_none() && !object["metadata"]["namespace"].is_null())
        {
            self.reject(at, format!("{what} needs apiVersion, kind and metadata.name, all as text"));
        }
    }

    /// An option whose text is to be matched or passed on.
    pub fn text(&mut self, key: &str, text: &Option<String>, at: &FieldPath) -> Option<String> {
        if text.as_ref().is_some_and(|text| text.trim().is_empty()) {
            self.reject(&at.key(key), format!("has an empty `{key}`, which any text would match; give the text"));
        }
        text.clone()
    }

    pub fn skipped_checks(&mut self, checks: &[Check], at: &FieldPath) -> Vec<Check> {
        let message = "cannot skip `succeeds`; say what may fail with `error`, `may_error` or `may_fail`";
        self.require(!checks.contains(&Check::Succeeds), &at.key("skip_checks"), message);
        checks.to_vec()
    }
}
