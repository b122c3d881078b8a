//! A saved plan, as `show -json` gives it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_format::scenario::Action;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    resource_changes: Vec<ResourceChange>,
    output_changes: IndexMap<String, Values>,
    variables: IndexMap<String, Variable>,
    configuration: Configuration,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Configuration {
    root_module: Module,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Module {
    variables: IndexMap<String, Variable>,
}

/// The plan has a variable's value in one place, and its declaration in another.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Variable {
    value: Value,
    sensitive: bool,
}

impl Plan {
    /// Data sources are left out.
    pub fn changes(&self) -> impl Iterator<Item = &ResourceChange> {
        self.resource_changes.iter().filter(|change| change.mode == "managed")
    }

    pub fn change(&self, address: &str) -> Option<&ResourceChange> {
        self.changes().find(|change| change.address == address)
    }

    pub fn outputs(&self) -> impl Iterator<Item = (&String, &Values)> {
        self.output_changes.iter()
    }

    pub fn sensitive_variables(&self) -> impl Iterator<Item = &Value> {
        let declared = self.configuration.root_module.variables.iter().filter(|(_, variable)| variable.sensitive);
        declared.filter_map(|(name, _)| Some(&self.variables.get(name)?.value))
    }

    /// The old and the new values of each resource, data source and output, each with its sensitive marks.
    pub fn marked_values(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let all = self.resource_changes.iter().map(|change| &change.values).chain(self.output_changes.values());
        all.flat_map(|values| [(&values.before, &values.before_sensitive), (&values.after, &values.after_sensitive)])
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ResourceChange {
    pub address: String,
    mode: String,
    #[serde(rename = "type")]
    pub resource_type: String,
    #[serde(default)]
    pub name: String,
    /// The source of its provider, with the registry.
    #[serde(default)]
    pub provider_name: String,
    pub action_reason: Option<String>,
    #[serde(rename = "change")]
    pub values: Values,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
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

impl ResourceChange {
    pub fn action(&self) -> Action {
        match (self.has("create"), self.has("delete") || self.forgets(), self.has("update")) {
            (true, true, _) => Action::Replace,
            (true, false, _) => Action::Create,
            (false, true, _) if self.forgets() => Action::Forget,
            (false, true, _) => Action::Delete,
            (false, false, true) => Action::Update,
            (false, false, false) => Action::NoOp,
        }
    }

    fn has(&self, action: &str) -> bool {
        self.values.actions.iter().any(|planned| planned == action)
    }

    /// Whether the old object leaves the state and stays in the cluster.
    pub fn forgets(&self) -> bool {
        self.has("forget")
    }

    /// Whether the old object is to be deleted, for good or to be replaced.
    pub fn deletes(&self) -> bool {
        self.has("delete")
    }

    pub fn imports(&self) -> bool {
        !self.values.importing.is_null()
    }
}
