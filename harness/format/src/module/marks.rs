//! Sensitive parts of a stand-in. Such a part is written as `{sensitive: VALUE}`, at any depth.

use serde_json::{Value, json};
use tfconform_base::json::{self, map_children};

const MARK: &str = "sensitive";

/// The value inside a mark.
fn inside(value: &Value) -> Option<&Value> {
    value.as_object().filter(|map| map.len() == 1)?.get(MARK)
}

/// `marks` is as in a state: it has the shape of the value, with `true` where that is sensitive.
pub fn put(value: &Value, marks: &Value) -> Value {
    match value {
        _ if *marks == true => json!({MARK: value}),
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| put(item, &marks[at])).collect(),
        Value::Object(map) => map.iter().map(|(key, part)| (key.clone(), put(part, &marks[key]))).collect(),
        scalar => scalar.clone(),
    }
}

/// Moves a mark on the whole value to each of its parts, so that they can be picked by name.
pub fn on_parts(value: Value) -> Value {
    inside(&value).map(|whole| map_children(whole, |part| json!({MARK: part}))).unwrap_or(value)
}

pub fn removed(value: &Value) -> Value {
    inside(value).map_or_else(|| map_children(value, removed), removed)
}

pub fn secrets(value: &Value) -> impl Iterator<Item = &Value> {
    json::descendants(value).filter_map(inside)
}

/// The same value and marks, with a word in the place of each sensitive text.
pub fn with_secrets_replaced(value: &Value) -> Value {
    fn replaced(value: &Value) -> Value {
        if value.as_str().is_some_and(|text| !text.is_empty()) {
            "hidden".into()
        } else {
            map_children(value, replaced)
        }
    }
    if inside(value).is_some() { replaced(value) } else { map_children(value, with_secrets_replaced) }
}

/// An expression for the value with the engine's marks, from one that gives it without. It spells out no value.
pub fn expression(value: &Value, unmarked: &str) -> String {
    let is_marked = |value: &Value| secrets(value).next().is_some();
    match value {
        _ if inside(value).is_some() => format!("sensitive({unmarked})"),
        Value::Array(items) if is_marked(value) => {
            let items = items.iter().enumerate().map(|(at, item)| expression(item, &format!("{unmarked}[{at}]")));
            format!("[{}]", Vec::from_iter(items).join(", "))
        }
        Value::Object(map) if is_marked(value) => {
            let entries = map.iter().filter(|(_, part)| is_marked(part)).map(|(key, part)| {
                let key = json!(key).to_string().replace("${", "$${").replace("%{", "%%{");
                format!("{key} = {}", expression(part, &format!("{unmarked}[{key}]")))
            });
            format!("merge({unmarked}, {{{}}})", Vec::from_iter(entries).join(", "))
        }
        _ => unmarked.to_owned(),
    }
}
