//! Compares the objects that two releases made of one case, and says the difference as an `assert`.

use serde_json::{Value, json};
use tfconform_base::json::{self, Difference, FieldPath, Segment};
use tfconform_format::scenario::namespace;

use super::case::ALONE;

/// The server's own notes on an object.
const BOOKKEEPING: [&str; 5] = ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"];

/// The object as it would be in any run of its case alone.
pub fn comparable(object: &Value, name: &str, run_namespace: &str) -> Value {
    let mut object =
        json::map_strings(object, &|text| text.replace(name, ALONE).replace(run_namespace, namespace::PLACEHOLDER));
    object.as_object_mut().map(|fields| fields.shift_remove("status"));
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
    }
    object
}

/// The first object that differs, as the baseline made it, and its fields that do. `left` is the tested provider's.
/// What differs between `baseline` and `again`, a second run of the baseline, does not count.
pub fn differences<'a>(
    tested: &[Value],
    baseline: &'a [Value],
    again: &[Value],
) -> Option<(&'a Value, Vec<Difference>)> {
    let leaves = |one: &Value, other: &Value| json::differences(one, other).into_iter().flat_map(Difference::leaves);
    baseline.iter().find_map(|old| {
        let is_same =
            |other: &&Value| other["kind"] == old["kind"] && other["metadata"]["name"] == old["metadata"]["name"];
        let varying: Vec<FieldPath> = leaves(again.iter().find(is_same)?, old).map(|field| field.path).collect();
        let new = tested.iter().find(is_same)?;
        let fields: Vec<Difference> = leaves(new, old).filter(|field| !varying.contains(&field.path)).collect();
        (!fields.is_empty()).then_some((old, fields))
    })
}

pub fn describe(Difference { path, left, right }: &Difference) -> String {
    let shown = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), Value::to_string);
    format!("{path} is {}, but with the baseline it is {}", shown(left), shown(right))
}

/// An `assert` that these fields are as in `old`.
pub fn assertion(old: &Value, fields: &[Difference]) -> Value {
    let (present, absent): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.right.is_some());
    let mut object = json!({"apiVersion": old["apiVersion"], "kind": old["kind"], "name": old["metadata"]["name"]});
    if let Some(namespace) = old["metadata"].get("namespace") {
        object["namespace"] = namespace.clone();
    }
    let mut assertion = json!({"object": object});
    if !present.is_empty() {
        assertion["has"] = part(old, &Vec::from_iter(present.iter().map(|field| field.path.0.as_slice())));
    }
    if !absent.is_empty() {
        assertion["lacks"] = absent.iter().map(|field| field.path.pointer()).collect();
    }
    assertion
}

/// What `has` needs to reach these places. It matches a list by its length, so each item stays.
fn part(value: &Value, paths: &[&[Segment]]) -> Value {
    let under = |segment: Segment| {
        Vec::from_iter(paths.iter().filter_map(|path| path.strip_prefix(std::slice::from_ref(&segment))))
    };
    match value {
        _ if paths.iter().any(|path| path.is_empty()) => value.clone(),
        Value::Object(map) => {
            let fields = map.iter().map(|(key, value)| (key, value, under(Segment::Key(key.clone()))));
            fields
                .filter(|(.., paths)| !paths.is_empty())
                .map(|(key, value, paths)| (key, part(value, &paths)))
                .collect()
        }
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, item)| part(item, &under(Segment::Index(index)))).collect()
        }
        scalar => scalar.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_baseline_repeats_is_asserted() {
        let service = |ip: &str, second: Value| {
            [
                json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}, "ip": ip, "ports": [{"port": 1}, second]}),
            ]
        };
        let (baseline, again) = (service("1", json!({"port": 2})), service("2", json!({"port": 2})));
        assert!(differences(&service("3", json!({"port": 2})), &baseline, &again).is_none());

        let (old, fields) = differences(&service("3", json!({"port": 3, "name": "b"})), &baseline, &again).unwrap();
        let assertion = assertion(old, &fields);
        assert_eq!(assertion["has"], json!({"ports": [{}, {"port": 2}]}));
        assert_eq!(assertion["lacks"], json!(["/ports/1/name"]));
    }
}
