//! The values that foreign resources, data sources and modules give to the rest.

use std::{collections::BTreeMap, path::Path};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{
    Context, Error, Result,
    json::{self, FieldPath},
};

use super::{address::without_indexes, marks};
use crate::yaml;

/// What a file to fill in has where a value is wanted.
pub const PLACEHOLDER: &str = "FILL IN";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct StandIns {
    /// By address without indexes, then by address. The values have their [`marks`].
    blocks: BTreeMap<String, IndexMap<String, Value>>,
}

impl StandIns {
    /// These replace all that was known of the same blocks.
    pub fn extend(&mut self, values: &IndexMap<String, Value>) {
        values.keys().for_each(|address| drop(self.blocks.remove(&without_indexes(address))));
        values.iter().for_each(|(address, value)| self.insert(address, value.clone()));
    }

    fn insert(&mut self, address: &str, value: Value) {
        self.blocks.entry(without_indexes(address)).or_default().insert(address.to_owned(), marks::on_parts(value));
    }

    /// The values by address in a file of stand-ins. No error quotes the file, which may be one of secrets.
    pub fn read_file(path: &Path) -> Result<IndexMap<String, Value>> {
        let document = yaml::document(&yaml::read(path)?).map_err(|problem| problem.in_file(path))?;
        let refuse = |place: FieldPath| {
            let advice = "write ADDRESS: VALUE, as in `aws_iam_role.app: {arn: x}`; a .tfvars file goes to --var-file";
            yaml::Problem::new(document.position(&place), format!("this is no stand-in; {advice}")).in_file(path)
        };
        let Value::Object(values) = document.to_json().map_err(|problem| problem.in_file(path))? else {
            return Err(refuse(FieldPath::default()));
        };
        let is_address = |key: &str| {
            let block = without_indexes(key);
            block.contains('.') && block.split('.').all(|name| hcl_edit::Ident::try_new(name).is_ok())
        };
        match values.keys().find(|key| !is_address(key)) {
            Some(key) => Err(refuse(FieldPath::default().key(key))),
            None => Ok(values.into_iter().collect()),
        }
    }

    /// By address, with their marks.
    pub fn all(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.blocks.values().flatten()
    }

    /// The values that are marked sensitive.
    pub(super) fn sensitive(&self) -> impl Iterator<Item = &Value> {
        self.blocks.values().flat_map(IndexMap::values).flat_map(marks::secrets)
    }

    /// Every resource and data source in the output of `show -json`.
    pub fn of_state(path: &Path) -> Result<Self> {
        let what = format!("{} is not a state as `tofu show -json` prints it", path.display());
        let state: Value = serde_json::from_str(&yaml::read(path)?).usage(&what)?;
        if !state["format_version"].is_string() {
            return Err(Error::Usage(format!("{what}; run `tofu show -json > state.json`, and name that file")));
        }
        // A saved plan holds the state that it was made from.
        let state = state.get("prior_state").unwrap_or(&state);
        let (mut found, mut modules) = (Self::default(), vec![&state["values"]["root_module"]]);
        while let Some(module) = modules.pop() {
            modules.extend(json::items(&module["child_modules"]));
            for resource in json::items(&module["resources"]).iter().filter(|it| it["deposed_key"].is_null()) {
                let values = marks::put(&resource["values"], &resource["sensitive_values"]);
                found.insert(resource["address"].as_str().unwrap_or_default(), values);
            }
        }
        Ok(found)
    }

    /// Whether some instance of a block has one.
    pub(super) fn has(&self, block: &str) -> bool {
        self.blocks.contains_key(block)
    }

    pub(super) fn has_inside(&self, module: &str) -> bool {
        let prefix = format!("{module}.");
        self.blocks.range(prefix.clone()..).next().is_some_and(|(block, _)| block.starts_with(&prefix))
    }

    /// Those of one block, by address. One value for a block with `count` or `for_each` is for each instance, unless
    /// it is a list of instances, or a map of them that has none of the attributes that are `used`.
    pub(super) fn of_block(&self, block: &str, is_repeated: bool, used: &[&str]) -> Vec<(String, Value)> {
        let mut instances = Vec::new();
        for (address, value) in self.blocks.get(block).into_iter().flatten() {
            let may_be_many = is_repeated && !address.ends_with(']');
            let is_instance = |(key, item): (&String, &Value)| item.is_object() && !used.contains(&key.as_str());
            match value {
                Value::Array(items) if may_be_many => {
                    instances
                        .extend(items.iter().enumerate().map(|(at, item)| (format!("{address}[{at}]"), item.clone())));
                }
                Value::Object(items) if may_be_many && !items.is_empty() && items.iter().all(is_instance) => {
                    let keyed = |(key, item): (&String, &Value)| {
                        (format!("{address}[{}]", Value::from(key.as_str())), item.clone())
                    };
                    instances.extend(items.iter().map(keyed));
                }
                _ => instances.push((address.clone(), value.clone())),
            }
        }
        instances.into_iter().map(|(address, value)| (address, marks::on_parts(value))).collect()
    }
}

/// Whether a value still holds the placeholder.
pub fn is_unfilled(value: &Value) -> bool {
    json::descendants(value).any(|part| part == PLACEHOLDER)
}
