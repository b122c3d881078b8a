//! What a run saw in the cluster and in the state.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::json::FieldPath;
use tfconform_format::{
    object::{Location, Refusal},
    program::Wanted,
    provider::Role,
};

use super::Exchange;
use crate::engine::Plan;

/// The configuration's objects that exist just before an apply or a destroy, and just after it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Objects {
    pub before: Vec<Object>,
    pub after: Vec<Object>,
}

/// An object that a provider has created or imported, and that has not been dropped from the state on purpose.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Object {
    pub location: Location,
    pub uid: String,
    /// The address of its resource. It has none if the state has lost it, or never had it.
    pub owner: Option<String>,
    pub role: Role,
    pub terminating: bool,
    /// As the server has it.
    #[serde(default)]
    pub content: Value,
}

/// How a manifest's object differs from what a plain client would make of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DryRun {
    pub name: String,
    pub address: String,
    /// The live object, and the server's answer to a dry run of the manifest on it. `None` if there is no object.
    pub objects: Option<(Value, Value)>,
    /// Fields that an earlier form of the manifest declared, and that a plain client would have removed.
    pub leftovers: Vec<(FieldPath, Value)>,
    /// The scenario's `computed_fields`, if someone else has changed the object.
    pub computed_fields: Vec<String>,
}

/// The last write of a whole manifest in a step that failed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ManifestWrite {
    pub name: String,
    pub address: String,
    pub manifest: Value,
    pub body: Value,
    pub refusal: Option<Refusal>,
    /// What the server says to the same apply from a plain client, if it refuses that too.
    pub plain_refusal: Option<Refusal>,
}

/// The objects that have a history, beside what fresh applies of the same configuration make.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Twins {
    pub originals: Vec<Original>,
    /// If the first differs, a second tells what differs every time, and an update of that what depends on history.
    pub fresh: Vec<FreshApply>,
    /// The addresses of the manifests, which dry runs judge.
    pub manifests: Vec<String>,
    /// The resources whose objects are meant to depend on earlier configurations too.
    pub keep_history: Vec<String>,
    /// The fields whose zero means the same as leaving them out.
    pub harmless: Vec<String>,
    /// By resource type, the attributes that its schema calls write-only.
    pub write_only: IndexMap<String, Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Original {
    pub location: Location,
    pub owner: Option<String>,
    pub role: Role,
    pub now: Option<Value>,
    /// Just before this step's apply.
    pub before: Option<Value>,
    pub imported: bool,
    /// The object before and after each `patch` step.
    pub outside_changes: Vec<(Value, Value)>,
    pub deleted_outside: bool,
    /// Whether it is older than this apply, and no dry run of a manifest judges it.
    #[serde(default)]
    pub has_history: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FreshApply {
    pub plan: Option<Plan>,
    pub objects: Vec<FreshObject>,
    pub writes: Vec<Exchange>,
    /// The resources that were created whole.
    pub completed: BTreeSet<String>,
    /// Why not all were.
    pub failure: Option<String>,
    /// If there is a plan: the attributes of each resource in the end.
    pub attributes: IndexMap<String, Value>,
}

impl FreshApply {
    pub fn has_made(&self, address: &str) -> bool {
        self.completed.contains(address)
    }

    /// Takes these resources and their objects from another fresh apply.
    pub fn take_over(&mut self, addresses: &BTreeSet<String>, other: &Self) {
        let is_taken = |object: &FreshObject| object.owner.as_ref().is_some_and(|owner| addresses.contains(owner));
        self.objects.retain(|object| !is_taken(object));
        self.objects.extend(other.objects.iter().filter(|object| is_taken(object)).cloned());
        self.completed.extend(addresses.iter().cloned());
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FreshObject {
    pub location: Location,
    pub owner: Option<String>,
    pub object: Value,
}

impl FreshObject {
    /// Equal for the same object of two fresh applies, also if the server makes its name up.
    pub fn key(&self) -> (Location, &Option<String>) {
        let name = self.object["metadata"]["generateName"].as_str().unwrap_or(&self.location.name).to_owned();
        (Location { name, ..self.location.identity() }, &self.owner)
    }
}

/// What an `assert` wanted, and what it found.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Observation {
    /// What the scenario calls the object or the resource.
    pub subject: String,
    pub wanted: Wanted,
    pub actual: Option<Value>,
    /// It has the shape of `actual`, with `true` where that is sensitive.
    pub sensitive: Value,
}

/// An object that an apply was to wait for, and that was not ready at its end.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unready {
    pub address: String,
    pub location: Location,
}
