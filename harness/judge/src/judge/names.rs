//! How an attribute of a resource is recognised in a field of its object. No table leads from one to the other.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use tfconform_base::json::{self, FieldPath};

pub fn last_name(path: &FieldPath) -> &str {
    path.keys().pop().unwrap_or_default()
}

pub fn is_in(fields: &[String], path: &FieldPath) -> bool {
    fields.iter().any(|name| name == last_name(path))
}

/// As `service_account_name` is to `serviceAccount`.
pub fn are_related(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|name| name.replace('_', "").to_lowercase());
    left.contains(&right) || right.contains(&left)
}

pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Array(_) | Value::Object(_) => json::children(value).next().is_none(),
        _ => value.is_null() || *value == "" || *value == false || *value == 0,
    }
}

/// An attribute may hold a number as text, a file mode in octal, or a Secret's value before it is encoded.
pub fn same(attribute: &Value, field: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let (attribute, field) = (text(attribute), text(field));
    attribute == field
        || BASE64_STANDARD.encode(&attribute) == field
        || (attribute.starts_with('0')
            && u32::from_str_radix(&attribute, 8).is_ok_and(|mode| mode.to_string() == field))
}

/// Whether an entry of `ignore_changes` is about this attribute.
pub fn covers(entry: &str, path: &FieldPath) -> bool {
    let words = |text: &str| {
        Vec::from_iter(text.split(['.', '[', ']', '"']).filter(|word| !word.is_empty()).map(str::to_owned))
    };
    entry == "all" || words(&path.to_string()).starts_with(&words(entry))
}
