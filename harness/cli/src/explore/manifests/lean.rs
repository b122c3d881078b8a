//! Smaller forms of a CRD, for batches. A provider works through a kind's whole schema for each call, and most of a real
//! schema is about fields that no case has.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tfconform_base::json;

use super::crd_fields::{is_named, rules_of};

/// The CRD without its `status`, in each version where no rule or default needs that.
pub fn without_status(crd: &Value) -> Value {
    edited(crd, |schema, rules| drop_at_top(schema, rules, |name| name == "status"))
}

/// The CRD with little more than the fields that these objects have.
pub fn cut_to(crd: &Value, objects: &[&Value]) -> Value {
    edited(crd, |schema, rules| {
        drop_at_top(schema, rules, |name| name != "spec" && objects.iter().all(|object| object.get(name).is_none()));
        cut(schema, objects, rules);
    })
}

fn drop_at_top(schema: &mut Value, rules: &str, is_unused: impl Fn(&str) -> bool) {
    let rules = rules.to_owned() + &rules_of(schema);
    retain_fields(schema, |name, field| !is_unused(name) || is_named(name, &rules) || !field["default"].is_null());
}

/// `edit` gets the schema of each version, and the text of the version's own rules.
fn edited(crd: &Value, edit: impl Fn(&mut Value, &str)) -> Value {
    let mut crd = crd.clone();
    for version in crd["spec"]["versions"].as_array_mut().into_iter().flatten() {
        let rules = version["selectableFields"].to_string();
        version.pointer_mut("/schema/openAPIV3Schema").into_iter().for_each(|schema| edit(schema, &rules));
    }
    crd
}

fn retain_fields(schema: &mut Value, keep: impl FnMut(&String, &mut Value) -> bool) {
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.retain(keep);
    }
}

/// Keeps each field that one of `values` has, that a rule names, or that has a default. Of the others the smallest of
/// each sort stays. So an object still has unset fields, and what holds something free-form still does.
fn cut(schema: &mut Value, values: &[&Value], outer_rules: &str) {
    // Unlike the other rules, `required` says nothing of the fields further in.
    let required = schema.get("required").map(Value::to_string).unwrap_or_default();
    let rules = outer_rules.to_owned() + &rules_of(schema).replacen(&required, "", 1);
    let Value::Object(keywords) = schema else { return };
    keywords.shift_remove("description");
    for keyword in ["items", "additionalProperties"] {
        if let Some(inner) = keywords.get_mut(keyword) {
            cut(inner, &Vec::from_iter(values.iter().flat_map(|value| json::children(value))), &rules);
        }
    }
    let (mut spare, mut dropped) = (HashMap::new(), HashSet::new());
    for (name, field) in keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        let used = Vec::from_iter(values.iter().filter_map(|value| value.get(name)));
        cut(field, &used, &rules);
        if used.is_empty() && field["default"].is_null() && !is_named(name, &rules) && !is_named(name, &required) {
            let sort = (field["type"].to_string(), holds(field, is_free_form), holds(field, is_int_or_string));
            let own = (json::descendants(field).count(), name.clone());
            let smallest = spare.entry(sort).or_insert(own.clone());
            *smallest = own.min(smallest.clone());
            dropped.insert(name.clone());
        }
    }
    retain_fields(schema, |name, _| !dropped.contains(name) || spare.values().any(|(_, kept)| kept == name));
}

/// Whether a schema, or one inside it, is like this.
fn holds(schema: &Value, is_like: fn(&Value) -> bool) -> bool {
    let inner = json::children(&schema["properties"]).chain([&schema["items"], &schema["additionalProperties"]]);
    is_like(schema) || inner.filter(|inner| inner.is_object()).any(|inner| holds(inner, is_like))
}

fn is_free_form(schema: &Value) -> bool {
    let has_no_fields = !schema["properties"].is_object() && !schema["additionalProperties"].is_object();
    schema["x-kubernetes-preserve-unknown-fields"] == true || (schema["type"] == "object" && has_no_fields)
}

fn is_int_or_string(schema: &Value) -> bool {
    schema["x-kubernetes-int-or-string"] == true
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    const SCHEMA: &str = "/spec/versions/1/schema/openAPIV3Schema";

    fn crd(schema: Value) -> Value {
        json!({"spec": {"versions": [{"name": "v0"}, {"name": "v1", "schema": {"openAPIV3Schema": schema}}]}})
    }

    #[rstest]
    #[case::nothing_needs_it(json!({}), false)]
    #[case::it_is_required(json!({"required": ["status"]}), true)]
    #[case::a_rule(json!({"x-kubernetes-validations": [{"rule": "has(self.status)"}]}), true)]
    #[case::a_default(json!({"properties": {"status": {"default": {}}}}), true)]
    fn the_status_stays_where_it_is_needed(#[case] more: Value, #[case] stays: bool) {
        let mut schema = json!({"properties": {"spec": {}, "status": {"type": "object"}}});
        json_patch::merge(&mut schema, &more);
        for lean in [without_status(&crd(schema.clone())), cut_to(&crd(schema), &[&json!({})])] {
            let fields = &lean.pointer(SCHEMA).unwrap()["properties"];
            assert_eq!((fields["spec"].is_object(), fields["status"].is_object()), (true, stays));
        }
    }

    #[test]
    fn of_the_fields_that_nothing_needs_one_of_each_sort_stays() {
        let (text, either) = (json!({"type": "string"}), json!({"x-kubernetes-int-or-string": true}));
        let record = |fields: Value| json!({"type": "object", "description": "Words.", "properties": fields});
        let mut item = record(json!({
            "a": text, "b": text, "used": text, "description": text, "ruled": text,
            "filled": {"type": "string", "default": "x"},
            "large": record(json!({"x": text, "y": {"type": "boolean"}})),
            "small": record(json!({"x": text, "y": text})),
            "sized": record(json!({"x": either})),
            "open": record(json!({"one": {"type": "object"}, "two": {"x-kubernetes-preserve-unknown-fields": true}})),
        }));
        item["required"] = json!(["ruled"]);
        let schema = record(json!({"list": {"type": "array", "items": item}}));
        let cut = cut_to(&crd(schema), &[&json!({"list": [{}, {"used": null, "description": "x"}]})]);

        let item = &cut.pointer(SCHEMA).unwrap()["properties"]["list"]["items"];
        let names = |schema: &Value| Vec::from_iter(schema["properties"].as_object().unwrap().keys().cloned());
        assert_eq!(names(item), ["a", "used", "description", "ruled", "filled", "small", "sized", "open"]);
        assert_eq!(names(&item["properties"]["small"]), ["x"]);
        assert_eq!(names(&item["properties"]["open"]), ["one", "two"]);
        assert!(!cut.to_string().contains("Words."));
    }
}
