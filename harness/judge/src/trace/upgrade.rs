//! What a step of a rehearsal records, beside what every step does.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::version::Version;
use tfconform_format::{module::Survey, object::Location, program::Phase, scenario::EngineName};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rehearsed {
    pub phase: Phase,
    pub engine: (EngineName, Version),
    /// Of the copy that the step switched to.
    pub survey: Option<Survey>,
    /// What the providers have written, as it is after an apply that succeeded.
    pub objects: Vec<WrittenObject>,
    /// The hooks that this step created. Some are gone again.
    pub hooks: Vec<Location>,
    /// What the harness has put into the cluster so far.
    pub namespaces: Vec<String>,
    pub made_up: Vec<MadeUpObject>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WrittenObject {
    /// From 0. A folder can have an alias for each of several clusters.
    pub cluster: usize,
    pub location: Location,
    /// The address of its resource, where the state tells.
    pub owner: Option<String>,
    pub relation: Relation,
    pub content: Value,
}

/// What an object is to the folder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    Own,
    /// It was there before, and the folder changes some of its fields.
    Patched,
    /// An update creates it again each time.
    Hook,
    /// It records one revision of a resource. The trace does not hold its content.
    Revision,
}

/// An object that the folder takes for granted, and that nobody gave.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MadeUpObject {
    pub location: Location,
    /// For a CRD: the source of the provider whose behaviour would depend on the real schema.
    pub schema_matters_to: Option<String>,
}
