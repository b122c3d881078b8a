//! Places in JSON values, and the differences between two values.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A list's items. Anything else has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// A place in a value. It prints as Kubernetes prints one: `spec.http[0].match`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FieldPath(pub Vec<Segment>);

impl FieldPath {
    pub fn key(&self, key: &str) -> Self {
        Self([self.0.as_slice(), &[Segment::Key(key.to_owned())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([self.0.as_slice(), &[Segment::Index(index)]].concat())
    }

    /// Its keys, without the positions in lists.
    pub fn keys(&self) -> Vec<&str> {
        Vec::from_iter(self.0.iter().filter_map(|it| if let Segment::Key(key) = it { Some(&**key) } else { None }))
    }

    /// Reads a JSON Pointer, taking each number for an index.
    pub fn of_pointer(pointer: &str) -> Self {
        let tokens = json_patch::jsonptr::Pointer::parse(pointer).into_iter().flat_map(|pointer| pointer.tokens());
        let segment = |text: &str| text.parse().map_or(Segment::Key(text.into()), Segment::Index);
        Self(tokens.map(|token| segment(&token.decoded())).collect())
    }

    /// The same place as a JSON Pointer.
    pub fn pointer(&self) -> String {
        let token = |segment: &Segment| match segment {
            Segment::Key(key) => json_patch::jsonptr::Token::from(key.clone()),
            Segment::Index(index) => json_patch::jsonptr::Token::from(*index),
        };
        json_patch::jsonptr::PointerBuf::from_tokens(self.0.iter().map(token)).to_string()
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key)
                    if !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) =>
                {
                    write!(f, "{}{key}", if position == 0 { "" } else { "." })?;
                }
                Segment::Key(key) => write!(f, "[{}]", Value::from(key.as_str()))?,
            }
        }
        Ok(())
    }
}

/// One place where two values differ. `None` is absent.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: FieldPath,
    pub left: Option<Value>,
    pub right: Option<Value>,
}

impl Difference {
    /// The same, with a map or a list that only one side has spelled out field by field.
    pub fn leaves(self) -> Vec<Self> {
        let emptied = |value: &Value| match value {
            Value::Object(map) if !map.is_empty() => Some(Value::Object(Default::default())),
            Value::Array(list) if !list.is_empty() => Some(Value::Array(Vec::new())),
            _ => None,
        };
        let inner = match (&self.left, &self.right) {
            (Some(left), None) => emptied(left).map(|empty| differences(left, &empty)),
            (None, Some(right)) => emptied(right).map(|empty| differences(&empty, right)),
            _ => None,
        };
        let Some(inner) = inner else { return vec![self] };
        let placed = |inner: Self| Self { path: FieldPath([self.path.0.clone(), inner.path.0].concat()), ..inner };
        inner.into_iter().map(placed).flat_map(Self::leaves).collect()
    }
}

/// The topmost places where two values differ, sorted. Lists are compared by position.
pub fn differences(left: &Value, right: &Value) -> Vec<Difference> {
    fn walk(path: FieldPath, left: Option<&Value>, right: Option<&Value>, found: &mut Vec<Difference>) {
        match (left, right) {
            (Some(Value::Object(left)), Some(Value::Object(right))) => {
                for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                    walk(path.key(key), left.get(key), right.get(key), found);
                }
            }
            (Some(Value::Array(left)), Some(Value::Array(right))) => {
                for index in 0..left.len().max(right.len()) {
                    walk(path.index(index), left.get(index), right.get(index), found);
                }
            }
            (Some(left), Some(right)) if same_scalar(left, right) => {}
            _ => found.push(Difference { path, left: left.cloned(), right: right.cloned() }),
        }
    }
    let mut found = Vec::new();
    walk(FieldPath::default(), Some(left), Some(right), &mut found);
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

/// Equal by type and value. JSON has one type of number, so `1` is `1.0`.
pub fn same_scalar(left: &Value, right: &Value) -> bool {
    left == right || ((left.is_f64() || right.is_f64()) && left.as_f64() == right.as_f64())
}

/// The value without its null map entries, which is what a null in a manifest means.
pub fn without_nulls(value: &Value) -> Value {
    let mut value = map_children(value, without_nulls);
    value.as_object_mut().into_iter().for_each(|map| map.retain(|_, part| !part.is_null()));
    value
}

/// The value with `change` applied to each string, keys included.
pub fn map_strings(value: &Value, change: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Object(map) => map.iter().map(|(key, value)| (change(key), map_strings(value, change))).collect(),
        Value::Array(list) => list.iter().map(|item| map_strings(item, change)).collect(),
        scalar => scalar.clone(),
    }
}

/// A list or a map with each of its parts changed. Any other value stays.
pub fn map_children(value: &Value, change: impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(change).collect(),
        Value::Object(map) => map.iter().map(|(key, part)| (key, change(part))).collect(),
        scalar => scalar.clone(),
    }
}

/// The values of a map, or the items of a list.
pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().chain(value.as_object().into_iter().flat_map(|map| map.values()))
}

/// The value and everything in it, at any depth.
pub fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(children(next));
        Some(next)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn differences_are_found_at_their_topmost_place() {
        let left = json!({"a": {"x.y/z": 1}, "list": [1, {"deep": true}], "same": 1});
        let right = json!({"a": {}, "list": [1], "new": null, "same": 1.0});
        let found = differences(&left, &right);
        let paths: Vec<String> = found.iter().map(|difference| difference.path.to_string()).collect();
        assert_eq!(paths, ["a[\"x.y/z\"]", "list[1]", "new"]);
        assert_eq!(found[0].path.pointer(), "/a/x.y~1z");
    }

    #[test]
    fn large_integers_are_not_rounded() {
        assert!(!same_scalar(&json!(9007199254740993_i64), &json!(9007199254740992_i64)));
    }
}
