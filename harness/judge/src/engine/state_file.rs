//! The state, read from its file. That takes no engine command, and no provider.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Map, Value};
use tfconform_base::{
    Context, Result,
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
            items(&resource["instances"]).iter().map(move |instance| Instance {
                address: address(resource, instance),
                resource_type: resource["type"].as_str().unwrap_or_default(),
                provider: provider(resource),
                attributes: &instance["attributes"],
                tainted: instance["status"] == "tainted",
            })
        })
    }

    /// By address, the attributes of each resource and data source.
    pub fn attributes(&self) -> IndexMap<String, Value> {
        let all = items(&self.0["resources"]).iter().flat_map(|resource| {
            items(&resource["instances"]).iter().map(move |instance| {
                let attributes = instance["attributes"].as_object().into_iter().flatten();
                (address(resource, instance), attributes.map(|(name, value)| (name, untyped(value).clone())).collect())
            })
        });
        all.collect()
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

    /// Overwrites attributes of the instances for whose addresses `changes` has some.
    pub fn set<'a>(&mut self, changes: impl Fn(&str) -> Option<&'a Map<String, Value>>) {
        for resource in self.0["resources"].as_array_mut().into_iter().flatten() {
            for index in 0..items(&resource["instances"]).len() {
                let new = changes(&address(resource, &resource["instances"][index])).into_iter().flatten();
                new.for_each(|(name, value)| resource["instances"][index]["attributes"][name] = value.clone());
            }
        }
    }

    /// The text of a state with only the managed resources whose provider is `kept`. `None` if there is no state.
    pub fn only(&self, kept: impl Fn(&str) -> bool) -> Option<String> {
        let mut state = self.0.clone();
        let resources = state.get_mut("resources")?.as_array_mut()?;
        resources.retain(|resource| resource["mode"] == "managed" && kept(provider(resource)));
        Some(state.to_string())
    }
}

impl std::fmt::Display for StateFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

fn address(resource: &Value, instance: &Value) -> String {
    let mode = (resource["mode"] == "data").then_some("data");
    let [module, kind, name] = ["module", "type", "name"].map(|key| resource[key].as_str());
    let block = Vec::from_iter([module, mode, kind, name].into_iter().flatten()).join(".");
    if instance["index_key"].is_null() { block } else { format!("{block}[{}]", instance["index_key"]) }
}

/// The source in `provider["registry.terraform.io/hashicorp/helm"].alias`.
fn provider(resource: &Value) -> &str {
    resource["provider"].as_str().and_then(|address| address.split('"').nth(1)).unwrap_or_default()
}

/// A value of a dynamic type is stored beside that type.
fn untyped(value: &Value) -> &Value {
    let is_dynamic =
        value.as_object().is_some_and(|map| map.len() == 2 && map.contains_key("type") && map.contains_key("value"));
    if is_dynamic { &value["value"] } else { value }
}

/// One step of a path.
fn follow<'a>(value: &'a Value, step: &Value) -> &'a Value {
    let (value, key) = (untyped(value), step["value"].get("value").unwrap_or(&step["value"]));
    match key.as_u64() {
        Some(index) => &value[index as usize],
        None => &value[key.as_str().unwrap_or_default()],
    }
}
