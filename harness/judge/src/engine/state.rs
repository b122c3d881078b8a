//! The state, as `show -json` gives it.

use serde::Deserialize;
use serde_json::Value;
use tfconform_base::json;

#[derive(Debug, Default, Deserialize)]
pub struct State {
    #[serde(default)]
    values: Value,
}

impl State {
    /// Each instance of a resource or a data source, with its `address`, `type`, `values` and `sensitive_values`.
    pub fn resources(&self) -> Vec<&Value> {
        let (mut modules, mut found) = (vec![&self.values["root_module"]], Vec::new());
        while let Some(module) = modules.pop() {
            found.extend(json::items(&module["resources"]));
            modules.extend(json::items(&module["child_modules"]));
        }
        found
    }

    /// Each output's name and value, and whether it is sensitive.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Value, bool)> {
        let outputs = self.values["outputs"].as_object().into_iter().flatten();
        outputs.map(|(name, output)| (name.as_str(), &output["value"], output["sensitive"] == true))
    }
}
