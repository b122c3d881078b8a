//! The attributes in which a resource's plan in the run differs from its plan in a fresh apply, and the fields that
//! they explain.
//!
//! No table leads from attributes to fields. An attribute explains a field if one's name holds the other's, and
//! their values agree.

use base64::{Engine, prelude::BASE64_STANDARD};
use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath, Segment};

use crate::engine::ResourceChange;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reason {
    /// The fresh plan leaves it open, and the run's has kept the value from the state.
    Kept,
    /// It is under `ignore_changes`.
    Ignored,
    /// Both plans set it, to other values.
    Differs,
}

pub struct PlanDifferences(Vec<(Reason, Difference)>);

impl PlanDifferences {
    pub fn of(own: Option<&ResourceChange>, fresh: Option<&ResourceChange>, ignore_changes: &[String]) -> Self {
        let Some((own, fresh)) = own.zip(fresh) else { return Self(Vec::new()) };
        let [own, fresh] = [own, fresh].map(|change| json::without_nulls(&change.values.after));
        let classify = |difference: Difference| {
            let reason = match &difference.right {
                _ if ignore_changes.iter().any(|entry| covers(entry, &difference.path)) => Reason::Ignored,
                Some(value) if !is_zero(value) => Reason::Differs,
                _ => Reason::Kept,
            };
            (reason, difference)
        };
        Self(json::differences(&own, &fresh).into_iter().flat_map(Difference::leaves).map(classify).collect())
    }

    /// Whether the configuration has a value that `ignore_changes` keeps from the provider.
    pub fn ignores_something(&self) -> bool {
        self.0.iter().any(|(reason, difference)| *reason == Reason::Ignored && difference.right.is_some())
    }

    /// Whether an attribute that differs for this reason explains why the field is `own` and its twin `fresh`.
    pub fn explains(&self, reason: Reason, field: &FieldPath, own: Option<&Value>, fresh: Option<&Value>) -> bool {
        let agrees = |attribute: &Option<Value>, field: Option<&Value>| match (attribute, field) {
            (Some(attribute), Some(field)) => same(attribute, field),
            (attribute, None) => attribute.as_ref().is_none_or(is_zero),
            (None, Some(_)) => false,
        };
        self.0.iter().filter(|(found, _)| *found == reason).any(|(_, Difference { path, left, right })| {
            let is_named = are_related(last_name(path), last_name(field));
            match own {
                // A block with nothing set in it.
                Some(Value::Object(_)) => path
                    .0
                    .iter()
                    .any(|segment| matches!(segment, Segment::Key(key) if are_related(key, last_name(field)))),
                None if reason != Reason::Kept => is_named && agrees(right, fresh),
                _ => is_named && agrees(left, own),
            }
        })
    }
}

/// Whether the configuration sets a write-only attribute, and the plan gives the provider no cause to send it. No plan
/// shows such a value. By convention it is called `NAME_wo`, and is sent when `NAME_wo_…` changes.
pub fn holds_back_write_only(change: &ResourceChange, files: &IndexMap<String, String>) -> bool {
    let (before, after) = (&change.values.before, &change.values.after);
    let names = || after.as_object().into_iter().flat_map(|attributes| attributes.keys());
    names().any(|name| name.ends_with("_wo") && files.values().any(|text| text.contains(name)))
        && !names().any(|name| name.contains("_wo_") && before[name] != after[name])
}

fn covers(entry: &str, path: &FieldPath) -> bool {
    let words = |text: &str| {
        Vec::from_iter(text.split(['.', '[', ']', '"']).filter(|word| !word.is_empty()).map(str::to_owned))
    };
    entry == "all" || words(&path.to_string()).starts_with(&words(entry))
}

pub fn last_name(path: &FieldPath) -> &str {
    path.0
        .iter()
        .rev()
        .find_map(|segment| if let Segment::Key(key) = segment { Some(key.as_str()) } else { None })
        .unwrap_or_default()
}

/// As `service_account_name` is to `serviceAccount`.
pub fn are_related(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|name| name.replace('_', "").to_lowercase());
    left.contains(&right) || right.contains(&left)
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Array(_) | Value::Object(_) => json::children(value).next().is_none(),
        _ => value.is_null() || *value == "" || *value == false || *value == 0,
    }
}

/// An attribute may hold a number as text, a file mode in octal, or a Secret's value before it is encoded.
fn same(attribute: &Value, field: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let (attribute, field) = (text(attribute), text(field));
    attribute == field
        || BASE64_STANDARD.encode(&attribute) == field
        || (attribute.starts_with('0')
            && u32::from_str_radix(&attribute, 8).is_ok_and(|mode| mode.to_string() == field))
}
