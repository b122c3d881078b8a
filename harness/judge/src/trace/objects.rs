//! What a run saw in the cluster and in the state.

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
    /// A second is made only if the first differs, to tell what differs every time.
    pub fresh: Vec<FreshApply>,
    /// The addresses of the manifests, which dry runs judge.
    pub manifests: Vec<String>,
    /// Each resource's `ignore_changes`, by its type and name.
    pub ignore_changes: IndexMap<String, Vec<String>>,
    /// Whether the configuration has a data source, which may find something else in a fresh apply.
    pub reads_data: bool,
    /// What could not be compared, and why.
    pub gaps: Vec<String>,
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
    /// A word of the profile's `history_words` that its template may use.
    pub history_word: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FreshApply {
    pub plan: Option<Plan>,
    pub objects: Vec<FreshObject>,
    pub writes: Vec<Exchange>,
    /// The resources that were created whole.
    pub completed: Vec<String>,
    /// Why not all were.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FreshObject {
    pub location: Location,
    pub owner: Option<String>,
    pub object: Value,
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
