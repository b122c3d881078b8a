//! The attributes that a planned change changes, without the hundreds that are null or unknown on both sides.

use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath, Segment, items};
use tfconform_format::scenario::Action;

use super::ResourceChange;

/// Stand-ins for marked values while the two sides are compared. No engine's JSON starts a string with these.
const UNKNOWN: &str = "\0unknown";
const SENSITIVE: &str = "\0sensitive";

/// One side of a changed attribute.
#[derive(Debug, Clone, PartialEq)]
pub enum Shown {
    Absent,
    Unknown,
    Sensitive,
    Value(Value),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub path: FieldPath,
    pub before: Shown,
    pub after: Shown,
}

pub fn changed_attributes(change: &ResourceChange) -> Vec<Attribute> {
    if matches!(change.action(), Action::Delete | Action::Forget) {
        return Vec::new();
    }
    let values = &change.values;
    let side =
        |value, unknown, sensitive| marked(value, unknown, sensitive).unwrap_or(Value::Object(Default::default()));
    let before = side(&values.before, &Value::Null, &values.before_sensitive);
    let after = side(&values.after, &values.after_unknown, &values.after_sensitive);
    let attribute = |Difference { path, left, right }| Attribute { path, before: shown(left), after: shown(right) };
    let is_news = |attribute: &Attribute| match (&attribute.before, &attribute.after) {
        (Shown::Absent, Shown::Unknown | Shown::Absent) => false,
        // A typed resource has an empty list for each block that is not written.
        (Shown::Absent, Shown::Value(Value::Array(_))) => change.action() == Action::Update,
        _ => true,
    };
    json::differences(&before, &after).into_iter().flat_map(Difference::leaves).map(attribute).filter(is_news).collect()
}

/// The attributes that force a replacement.
pub fn replace_paths(change: &ResourceChange) -> Vec<String> {
    let segment = |step: &Value| match (step.as_u64(), step.as_str()) {
        (Some(index), _) => Segment::Index(index as usize),
        (None, key) => Segment::Key(key.unwrap_or("*").to_owned()),
    };
    let mut paths: Vec<String> = items(&change.values.replace_paths)
        .iter()
        .map(|path| FieldPath(items(path).iter().map(segment).collect()).to_string())
        .collect();
    paths.sort();
    paths
}

/// The places where the two sides differ only in an empty or a null value, which [`changed_attributes`] leaves out.
pub fn changed_blanks(change: &ResourceChange) -> Vec<FieldPath> {
    let found = json::differences(&change.values.before, &change.values.after).into_iter();
    found.map(|difference| difference.path).filter(|path| !path.0.is_empty()).collect()
}

/// The value with stand-ins where it is marked. `None` if it is null, or holds only nulls.
fn marked(value: &Value, unknown: &Value, sensitive: &Value) -> Option<Value> {
    match value {
        _ if *unknown == true => Some(UNKNOWN.into()),
        Value::Null => None,
        _ if *sensitive == true => Some(format!("{SENSITIVE}{value}").into()),
        Value::Object(map) => {
            let hidden = |key: &str| {
                (value["kind"] == "Secret" && ["data", "stringData"].contains(&key)).then_some(&Value::Bool(true))
            };
            let only_unknown =
                unknown.as_object().into_iter().flat_map(|map| map.keys()).filter(|key| !map.contains_key(*key));
            let entry = |key: &String| {
                Some((key.clone(), marked(&value[key], &unknown[key], hidden(key).unwrap_or(&sensitive[key]))?))
            };
            let entries: serde_json::Map<_, _> = map.keys().chain(only_unknown).filter_map(entry).collect();
            (map.is_empty() || !entries.is_empty()).then_some(entries.into())
        }
        Value::Array(list) => {
            let item = |(index, item)| marked(item, &unknown[index], &sensitive[index]).unwrap_or_default();
            Some(list.iter().enumerate().map(item).collect())
        }
        scalar => Some(scalar.clone()),
    }
}

fn shown(value: Option<Value>) -> Shown {
    let holds = |value: &Value, mark| {
        json::descendants(value).any(|part| part.as_str().is_some_and(|text| text.starts_with(mark)))
    };
    match value {
        None | Some(Value::Null) => Shown::Absent,
        Some(value) if holds(&value, SENSITIVE) => Shown::Sensitive,
        Some(value) if holds(&value, UNKNOWN) => Shown::Unknown,
        Some(value) => Shown::Value(value),
    }
}
