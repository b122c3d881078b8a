//! One resource's configuration as JSON. A block is a map, and one that repeats is a list of maps.

use serde_json::{Map, Value, json};
use tfconform_base::json;
use tfconform_format::hcl;

use super::schema::{Form, Node};

/// The maps that a block's value holds.
pub fn items(value: &Value) -> &[Value] {
    if value.is_object() { std::slice::from_ref(value) } else { json::items(value) }
}

/// The value at `names`, by way of the first item of each block.
pub fn get<'a>(configuration: &'a Value, names: &[String]) -> Option<&'a Value> {
    names.iter().try_fold(configuration, |value, name| items(value).first()?.get(name))
}

/// The first item of the block at `names`.
pub fn block_mut<'a>(configuration: &'a mut Value, names: &[String]) -> Option<&'a mut Value> {
    names.iter().try_fold(configuration, |block, name| match block.get_mut(name)? {
        Value::Array(list) => list.first_mut(),
        item => Some(item),
    })
}

/// The configuration with another value at `names`, or with none.
pub fn with(configuration: &Value, names: &[String], value: Option<Value>) -> Value {
    let mut changed = configuration.clone();
    if let Some((name, outer)) = names.split_last()
        && let Some(Value::Object(block)) = block_mut(&mut changed, outer)
    {
        match value {
            Some(value) => block.insert(name.clone(), value),
            None => block.shift_remove(name),
        };
    }
    changed
}

/// The configuration without the optional blocks on the way to `names` that hold nothing.
pub fn pruned(schema: &Node, mut configuration: Value, names: &[String]) -> Value {
    for way in (1..names.len()).rev().map(|depth| &names[..depth]) {
        let is_empty = get(&configuration, way).is_some_and(|block| items(block) == [json!({})]);
        if is_empty && schema.at(way).is_some_and(|node| !node.required) {
            configuration = with(&configuration, way, None);
        }
    }
    configuration
}

/// Lays `patch` over a block. A null removes, a map goes into a block's first item, and a list replaces all its items.
/// Names that cannot be set are ignored.
pub fn merge(schema: &Node, block: &mut Value, patch: &Value) {
    let (Some(block), Some(patch)) = (block.as_object_mut(), patch.as_object()) else { return };
    for (name, value) in patch {
        let Some(node) = schema.children.get(name).filter(|node| node.settable) else { continue };
        if value.is_null() {
            block.shift_remove(name);
        } else if !node.is_group() {
            block.insert(name.clone(), value.clone());
        } else {
            let kept = block.get(name).filter(|_| value.is_object()).map_or(&[][..], items);
            let mut list = kept.to_vec();
            list.resize(kept.len().max(items(value).len()), json!({}));
            list.iter_mut().zip(items(value)).for_each(|(item, patch)| merge(node, item, patch));
            block.insert(name.clone(), of_items(node, list));
        }
    }
}

/// The values that a configuration has at the places which `outline` has.
pub fn picked(configuration: &Value, outline: &Value) -> Value {
    let Some((outline, block)) = outline.as_object().zip(items(configuration).first()) else {
        return configuration.clone();
    };
    outline.iter().map(|(name, inner)| (name, picked(&block[name], inner))).collect()
}

/// The keys in its maps, which are no names of the schema.
pub fn map_keys<'a>(schema: &Node, block: &'a Value) -> Vec<&'a String> {
    let of_entry = |(name, value): (&String, &'a Value)| match schema.children.get(name) {
        Some(node) if node.is_group() => items(value).iter().flat_map(|item| map_keys(node, item)).collect(),
        _ => Vec::from_iter(value.as_object().into_iter().flat_map(Map::keys)),
    };
    block.as_object().into_iter().flatten().flat_map(of_entry).collect()
}

/// The value of a block that has these items.
pub fn of_items(node: &Node, items: Vec<Value>) -> Value {
    if node.repeats { items.into() } else { items.into_iter().next().unwrap_or(Map::new().into()) }
}

/// The lines inside a block's braces. Each attribute that `known` lacks has `prefix` in front of its value.
pub fn body(schema: &Node, block: &Value, known: &Value, prefix: &str) -> String {
    let entry = |(name, value): (&String, &Value)| match schema.children.get(name) {
        Some(node) if node.form == Form::Block => {
            let known = items(&known[name]).first().unwrap_or(&Value::Null);
            items(value).iter().map(|item| braced(name, &body(node, item, known, prefix))).collect()
        }
        _ => format!("{name} = {}{}\n", if known[name].is_null() { prefix } else { "" }, hcl::expression(value)),
    };
    block.as_object().into_iter().flatten().map(entry).collect()
}

pub fn braced(header: &str, body: &str) -> String {
    match body {
        "" => format!("{header} {{}}\n"),
        _ => format!("{header} {{\n{}}}\n", body.lines().map(|line| format!("  {line}\n")).collect::<String>()),
    }
}
