//! The state, as `show -json` gives it.

use serde::Deserialize;
use serde_json::Value;

use crate::json;

#[derive(Debug, Default, Deserialize)]
pub struct State {
    #[serde(default)]
    values: Value,
}

impl State {
    /// A resource, with its `type`, `values` and `sensitive_values`.
    pub fn resource(&self, address: &str) -> Option<&Value> {
        let mut modules = vec![&self.values["root_module"]];
        while let Some(module) = modules.pop() {
            if let Some(resource) =
                json::items(&module["resources"]).iter().find(|resource| resource["address"] == address)
            {
                return Some(resource);
            }
            modules.extend(json::items(&module["child_modules"]));
        }
        None
    }

    /// Each output's name and value, and whether it is sensitive.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Value, bool)> {
        let outputs = self.values["outputs"].as_object().into_iter().flatten();
        outputs.map(|(name, output)| (name.as_str(), &output["value"], output["sensitive"] == true))
    }
}
