//! The part of a profile that says when an apply is to wait for its objects.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::fits;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    types: Vec<String>,
    /// By JSON Pointer, patterns that the resource's attributes must fit.
    #[serde(default)]
    when: IndexMap<String, Value>,
    /// The kinds of object that it waits for, if not all.
    kinds: Option<Vec<String>>,
    /// Whether an update does not wait.
    #[serde(default)]
    only_on_create: bool,
    /// Whether it may end while a workload's `maxUnavailable` pods are not ready.
    #[serde(default)]
    pub allows_unavailable: bool,
}

impl Wait {
    pub fn applies(&self, resource_type: &str, attributes: &Value, kind: &str, is_create: bool) -> bool {
        self.types.iter().any(|own| own == resource_type)
            && self.when.iter().all(|(at, pattern)| fits(pattern, attributes.pointer(at).unwrap_or(&Value::Null)))
            && self.kinds.as_ref().is_none_or(|kinds| kinds.iter().any(|own| own == kind))
            && (is_create || !self.only_on_create)
    }
}
