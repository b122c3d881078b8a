//! JSON values as HCL expressions. Text stays text, but for the placeholder of the run's namespace.

use itertools::Itertools;
use serde_json::Value;

use crate::scenario::namespace;

/// A string that means just this text.
pub fn text(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// An expression for a scenario's value, in which `${var.namespace}` is live.
pub fn expression(value: &Value) -> String {
    written(value, expression)
}

/// The same with a list in place of each tuple whose items are of one type, as a typed variable or `tolist` gives it.
pub fn typed_expression(value: &Value) -> String {
    let text = written(value, typed_expression);
    if value.is_array() && type_of(value).is_some() { format!("tolist({text})") } else { text }
}

/// `None` if the value holds a null, an empty list, or a list of unlike items.
fn type_of(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Null => return None,
        Value::Array(list) => vec![list.iter().map(type_of).all_equal_value().ok()??].into(),
        Value::Object(map) => map.iter().map(|(key, value)| Some((key, type_of(value)?))).collect::<Option<_>>()?,
        Value::Bool(_) => "bool".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "string".into(),
    })
}

/// `expression` writes the values inside it.
fn written(value: &Value, expression: fn(&Value) -> String) -> String {
    let indented = |text: String| format!("  {}", text.replace('\n', "\n  "));
    match value {
        Value::String(text) => template(text),
        Value::Array(list) if list.iter().any(|item| item.is_object() || item.is_array()) => {
            format!("[\n{}]", list.iter().map(|item| indented(expression(item)) + ",\n").collect::<String>())
        }
        Value::Array(list) => format!("[{}]", list.iter().map(expression).join(", ")),
        Value::Object(map) if !map.is_empty() => {
            let entry =
                |(name, value): (&String, &Value)| indented(format!("{} = {}", key(name), expression(value))) + "\n";
            format!("{{\n{}}}", map.iter().map(entry).collect::<String>())
        }
        other => other.to_string(),
    }
}

pub(super) fn key(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && !["for", "null", "true", "false"].contains(&name) { name.to_owned() } else { template(name) }
}

fn template(text: &str) -> String {
    let pieces: Vec<String> = namespace::pieces(text).iter().map(|piece| escaped(piece)).collect();
    format!("\"{}\"", pieces.join(namespace::PLACEHOLDER))
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '$' | '%' if rest.starts_with('{') => out.extend([c, c]),
            // Beside another mark, or a placeholder, it could be read as the start of an escape.
            '$' | '%' if rest.starts_with(['$', '%']) || (c == '$' && rest.is_empty()) => {
                out += &format!("\\u{:04x}", u32::from(c))
            }
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out += "\\n",
            _ if c.is_control() => out += &format!("\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case::scalars(json!(["a", "b"]), 1)]
    #[case::keys_in_any_order(json!([{"a": 1, "b": [true]}, {"b": [true, false], "a": 2}]), 3)]
    #[case::other_keys(json!([{"a": 1}, {"b": 1}]), 0)]
    #[case::other_types(json!([1, "a"]), 0)]
    #[case::only_the_inner_one(json!([{"a": [1]}, {"a": []}]), 1)]
    #[case::a_null(json!([null]), 0)]
    fn only_lists_that_tolist_leaves_as_they_are_get_a_type(#[case] value: Value, #[case] lists: usize) {
        let typed = typed_expression(&value);
        assert_eq!(typed.matches("tolist(").count(), lists, "{typed}");
        assert_eq!(typed.replace("tolist(", "").replace(')', ""), expression(&value));
    }
}
