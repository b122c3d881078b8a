//! Made-up values that are likely to fit a schema. The API server has the last word on each.

use fastrand::Rng;
use regex::Regex;
use serde_json::{Map, Value, json};
use tfconform_base::json::items;

use super::schema::{FieldSchema, ValueType};

/// The key that is added to a map.
pub const NEW_KEY: &str = "extra";
const MAX_DEPTH: usize = 5;
/// Tried in turn against a `pattern`.
const TEXTS: [&str; 10] = ["alpha", "beta", "Alpha", "/alpha", "alpha.example.com", "5s", "2", "3", "10.0.0.1", "50%"];
/// The first integer that a 64-bit float cannot hold.
const BEYOND_FLOATS: i64 = (1 << 53) + 1;

/// A small value. With `extras`, each record in it has up to that many fields more than it must.
pub fn value(schema: FieldSchema, extras: usize, rng: &mut Rng) -> Value {
    nested(schema, extras, MAX_DEPTH, rng)
}

fn nested(schema: FieldSchema, extras: usize, depth: usize, rng: &mut Rng) -> Value {
    let inner = |schema, rng: &mut Rng| nested(schema, extras, depth - 1, rng);
    match schema.value_type() {
        ValueType::List if depth == 0 => json!([]),
        ValueType::Record | ValueType::Map if depth == 0 => json!({}),
        ValueType::List => json!([inner(schema.item(), rng)]),
        ValueType::Map => json!({NEW_KEY: inner(schema.field(NEW_KEY), rng)}),
        ValueType::Record => {
            let mut keys: Vec<&str> = schema.required().collect();
            let mut optional: Vec<&str> = schema.fields().filter(|key| !keys.contains(key)).collect();
            rng.shuffle(&mut optional);
            let wanted = (keys.len() + extras).max(1);
            for key in optional {
                if keys.len() < wanted && !keys.iter().any(|taken| schema.are_alternatives(taken, key)) {
                    keys.push(key);
                }
            }
            keys.into_iter().map(|key| (key.to_owned(), inner(schema.field(key), rng))).collect()
        }
        ValueType::Free => json!({NEW_KEY: "alpha"}),
        _ => {
            let choices = scalars(schema);
            // Away from an enum, the first is the most ordinary.
            let among = if schema.keyword("enum").is_array() { choices.len() } else { 1 };
            choices.get(rng.usize(..among.max(1))).cloned().unwrap_or_else(|| TEXTS[0].into())
        }
    }
}

/// Scalars for a place, from the ordinary to those at an edge: zero values, and numbers that are easily rounded.
pub fn scalars(schema: FieldSchema) -> Vec<Value> {
    if let listed @ [_, ..] = items(schema.keyword("enum")) {
        return listed.iter().filter(|value| !value.is_null()).cloned().collect();
    }
    let least = schema.keyword("minimum").as_i64().unwrap_or(0).max(0);
    let mut all = match (schema.value_type(), schema.keyword("format").as_str().unwrap_or_default()) {
        (ValueType::Boolean, _) => vec![json!(true), json!(false)],
        (ValueType::Integer, "int32") => vec![json!(least.saturating_add(2)), json!(0)],
        (ValueType::Integer, _) => vec![json!(least.saturating_add(2)), json!(0), json!(BEYOND_FLOATS)],
        (ValueType::Number, _) => vec![json!(least as f64 + 0.5), json!(0.1), json!(0)],
        (ValueType::NumberOrText, _) => vec![json!("2"), json!(2), json!("alpha"), json!("50%"), json!("2000m")],
        (_, "byte") => vec![json!("YWxwaGE="), json!("YmV0YQ=="), json!("")],
        (_, "date-time") => vec![json!("2030-01-01T00:00:00Z"), json!("2030-01-01T02:00:00+01:00")],
        _ => {
            let pattern = schema.keyword("pattern").as_str().and_then(|pattern| Regex::new(pattern).ok());
            let fits = |text: &&str| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
            TEXTS.into_iter().filter(fits).take(2).chain([""].into_iter().filter(fits)).map(Value::from).collect()
        }
    };
    let bound = |name| schema.keyword(name).as_f64();
    let range = bound("minimum").unwrap_or(f64::MIN)..=bound("maximum").unwrap_or(f64::MAX);
    all.retain(|value| value.as_f64().is_none_or(|number| range.contains(&number)));
    all
}

/// A scalar much like this one, which is the best guess where the schema hides the rules.
pub fn neighbour(value: &Value) -> Option<Value> {
    match value {
        Value::Bool(flag) => Some(json!(!flag)),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.checked_add(1).map(Value::from),
            None => number.as_f64().map(|fraction| json!(fraction + 1.0)),
        },
        Value::String(text) if text.starts_with(|c: char| c.is_ascii_digit()) => Some(json!(format!("1{text}"))),
        Value::String(text) => Some(json!(format!("{text}x"))),
        _ => None,
    }
}

/// A list item like this one that can stand beside it: it differs in each field that may identify it.
pub fn twin(item: &Value, schema: FieldSchema) -> Value {
    let Value::Object(fields) = item else { return neighbour(item).unwrap_or_else(|| item.clone()) };
    let differ = |(key, value): (&String, &Value)| {
        let is_choice = value.is_boolean() || schema.field(key).keyword("enum").is_array();
        (key.clone(), neighbour(value).filter(|_| !is_choice).unwrap_or_else(|| value.clone()))
    };
    fields.iter().map(differ).collect::<Map<_, _>>().into()
}

/// Values of other types than this one, for a free-form place.
pub fn reshaped(value: &Value) -> Vec<Value> {
    let scalar = if value.is_string() { json!(2) } else { json!("alpha") };
    let mixed = json!([value, scalar]);
    vec![scalar, json!([value]), json!({NEW_KEY: value}), mixed]
}
