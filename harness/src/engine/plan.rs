//! A saved plan, as `show -json` gives it.

use serde::Deserialize;
use serde_json::Value;

use crate::scenario::Action;

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Plan {
    #[serde(default)]
    resource_changes: Vec<Change>,
}

impl Plan {
    /// Data sources are left out.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.resource_changes.iter().filter(|change| change.mode == "managed")
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Change {
    pub address: String,
    mode: String,
    #[serde(rename = "type")]
    pub resource_type: String,
    pub action_reason: Option<String>,
    #[serde(rename = "change")]
    pub values: Values,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Values {
    actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    /// These three have the shape of the values, with `true` where the mark applies.
    pub after_unknown: Value,
    pub before_sensitive: Value,
    pub after_sensitive: Value,
    pub replace_paths: Value,
    pub importing: Value,
}

impl Change {
    pub fn action(&self) -> Action {
        let has = |action: &str| self.values.actions.iter().any(|planned| planned == action);
        match (has("create"), has("delete"), has("update")) {
            (true, true, _) => Action::Replace,
            (true, false, _) => Action::Create,
            (false, true, _) => Action::Delete,
            (false, false, true) => Action::Update,
            (false, false, false) => Action::NoOp,
        }
    }

    pub fn imports(&self) -> bool {
        !self.values.importing.is_null()
    }
}
