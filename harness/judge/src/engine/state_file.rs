//! The state, read from its file. That takes no engine command, and no provider.

use std::path::Path;

use serde_json::Value;
use tfconform_base::{
    error::{Context, Result},
    json::{self, items},
};

pub struct StateFile(Value);

/// One instance of a managed resource.
pub struct Instance<'a> {
    pub address: String,
    pub resource_type: &'a str,
    /// The source of its provider, with the registry.
    pub provider: &'a str,
    pub attributes: &'a Value,
    /// Its creation failed half-way.
    pub tainted: bool,
}

impl StateFile {
    /// A file that is missing or empty is an empty state.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = if path.exists() { std::fs::read(path).context("cannot read the state")? } else { Vec::new() };
        if bytes.is_empty() {
            return Ok(Self(Value::Null));
        }
        serde_json::from_slice(&bytes).map(Self).context("cannot read the state")
    }

    pub fn instances(&self) -> impl Iterator<Item = Instance<'_>> {
        let managed = items(&self.0["resources"]).iter().filter(|resource| resource["mode"] == "managed");
        managed.flat_map(|resource| {
            let names = ["module", "type", "name"].into_iter().filter_map(|key| resource[key].as_str());
            let address = Vec::from_iter(names).join(".");
            items(&resource["instances"]).iter().map(move |instance| Instance {
                address: match &instance["index_key"] {
                    Value::Null => address.clone(),
                    key => format!("{address}[{key}]"),
                },
                resource_type: resource["type"].as_str().unwrap_or_default(),
                provider: provider(resource),
                attributes: &instance["attributes"],
                tainted: instance["status"] == "tainted",
            })
        })
    }

    /// The values that are marked sensitive, in outputs, resources and data sources.
    pub fn sensitive_values(&self) -> impl Iterator<Item = &Value> {
        let outputs = json::children(&self.0["outputs"]).filter(|output| output["sensitive"] == true);
        let instances = items(&self.0["resources"]).iter().flat_map(|resource| items(&resource["instances"]));
        let attributes = instances.flat_map(|instance| {
            let paths = items(&instance["sensitive_attributes"]).iter().filter(|path| !items(path).is_empty());
            paths.map(|path| items(path).iter().fold(&instance["attributes"], follow))
        });
        outputs.map(|output| &output["value"]).chain(attributes)
    }

    /// The text of a state with only the managed resources whose provider is `kept`. `None` if there is no state.
    pub fn only(&self, kept: impl Fn(&str) -> bool) -> Option<String> {
        let mut state = self.0.clone();
        let resources = state.get_mut("resources")?.as_array_mut()?;
        resources.retain(|resource| resource["mode"] == "managed" && kept(provider(resource)));
        Some(state.to_string())
    }
}

/// The source in `provider["registry.terraform.io/hashicorp/helm"].alias`.
fn provider(resource: &Value) -> &str {
    resource["provider"].as_str().and_then(|address| address.split('"').nth(1)).unwrap_or_default()
}

/// One step of a path. A value of a dynamic type is stored beside that type.
fn follow<'a>(value: &'a Value, step: &Value) -> &'a Value {
    let is_dynamic =
        value.as_object().is_some_and(|map| map.len() == 2 && map.contains_key("type") && map.contains_key("value"));
    let (value, key) =
        (if is_dynamic { &value["value"] } else { value }, step["value"].get("value").unwrap_or(&step["value"]));
    match key.as_u64() {
        Some(index) => &value[index as usize],
        None => &value[key.as_str().unwrap_or_default()],
    }
}
