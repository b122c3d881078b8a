//! A place where a resource and its object do not agree.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::json::FieldPath;
use tfconform_format::object::Location;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Discrepancy {
    pub claim: Claim,
    pub address: String,
    pub attribute: FieldPath,
    /// What the configuration or the state has.
    pub given: Option<Value>,
    pub location: Location,
    /// It is empty if the whole object is missing.
    pub field: FieldPath,
    pub actual: Option<Value>,
    pub server: Opinion,
}

impl Discrepancy {
    /// One that needs no opinion of the server's.
    pub fn new(
        claim: Claim,
        address: &str,
        (attribute, given): (FieldPath, Option<Value>),
        (location, field, actual): (&Location, FieldPath, Option<&Value>),
    ) -> Self {
        let (address, location, actual) = (address.to_owned(), location.clone(), actual.cloned());
        Self { claim, address, attribute, given, location, field, actual, server: Opinion::NotNeeded }
    }
}

/// What the resource says of the field.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// The configuration sets it.
    Set,
    /// The configuration does not set it. It is meaningful if the profile says that any value differs from none.
    Unset { is_meaningful: bool },
    /// The provider has read it into the state.
    Read,
}

/// What the API server makes of a dry run that gives the field the resource's value, or takes the field out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Opinion {
    NotNeeded,
    /// It is yet to be asked.
    Wanted,
    Makes(Option<Value>),
    /// That would be a change, which the field does not allow.
    Immutable,
    Refused,
}
