//! Other versions of a CRD, which differ from it in fields that the object does not use.

use serde_json::{Value, json};
use tfconform_base::json::{self, FieldPath};
use tfconform_format::object::ObjectRef;

use super::schema::is_fixed;

/// The keywords that lead to the schemas inside one, and those that name no field.
const NOT_RULES: [&str; 5] = ["properties", "items", "additionalProperties", "description", "type"];

/// The field of the `spec` that a CRD gets if it has none to spare.
const MADE_UP: &str = "madeUp";

/// A field of a CRD.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CrdField {
    /// Where it would be in an object, with `0` for any item.
    pub in_object: FieldPath,
    in_crd: FieldPath,
}

/// The fields that the CRD could lack with no effect on this object, in one list for each sort of field. Free-form
/// fields come first, since they change the type of all that is around them.
pub fn spare(crd: &Value, object: &Value) -> Vec<Vec<CrdField>> {
    let named = ObjectRef::of(object);
    let is_objects = |version: &Value| version["name"] == named.version();
    let mut sorts = vec![Vec::new(); 4];
    if let Some(index) = json::items(&crd["spec"]["versions"]).iter().position(is_objects) {
        let in_crd = FieldPath::default().key("spec").key("versions").index(index).key("schema").key("openAPIV3Schema");
        let root = CrdField { in_object: FieldPath::default(), in_crd };
        walk(crd, &root, &[object], "", &mut sorts);
        let spec = root.inner("spec");
        if sorts.iter().all(Vec::is_empty) && crd.pointer(&spec.in_crd.key("properties").pointer()).is_some() {
            sorts.push(vec![spec.inner(MADE_UP)]);
        }
    }
    sorts.retain(|fields| !fields.is_empty());
    sorts
}

impl CrdField {
    fn inner(&self, name: &str) -> Self {
        Self { in_object: self.in_object.key(name), in_crd: self.in_crd.key("properties").key(name) }
    }
}

/// `values` are those that the object has at this place. `rules` is the text of all rules around it.
fn walk(crd: &Value, at: &CrdField, values: &[&Value], rules: &str, sorts: &mut [Vec<CrdField>]) {
    let Some(schema) = crd.pointer(&at.in_crd.pointer()) else { return };
    let rules = rules.to_owned() + &rules_of(schema);

    let item = CrdField { in_object: at.in_object.index(0), in_crd: at.in_crd.key("items") };
    walk(crd, &item, &Vec::from_iter(values.iter().flat_map(|list| json::items(list))), &rules, sorts);
    for (name, inner) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        let field = at.inner(name);
        if is_fixed(&field.in_object) {
            continue;
        }
        let used = Vec::from_iter(values.iter().filter_map(|value| value.get(name)));
        if used.is_empty() && inner["default"].is_null() && !is_named(name, &rules) {
            sorts[sort(inner)].push(field.clone());
        }
        walk(crd, &field, &used, &rules, sorts);
    }
}

/// The text of all that a schema says beside its fields. A field that it names may be needed.
pub fn rules_of(schema: &Value) -> String {
    let keywords = schema.as_object().into_iter().flatten();
    keywords.filter(|(keyword, _)| !NOT_RULES.contains(&keyword.as_str())).map(|(_, it)| it.to_string()).collect()
}

/// Whether rules may name a field. CEL spells out the marks in a name, as in `max__dash__size`.
pub fn is_named(name: &str, rules: &str) -> bool {
    name.split(|c: char| !c.is_alphanumeric()).all(|word| rules.contains(word))
}

fn sort(schema: &Value) -> usize {
    match schema["type"].as_str() {
        _ if schema["x-kubernetes-preserve-unknown-fields"] == true => 0,
        Some("array") => 1,
        Some("object") => 2,
        _ => 3,
    }
}

/// The CRD with these fields, and without them.
pub fn versions(crd: &Value, fields: &[CrdField]) -> [Value; 2] {
    let (mut with, mut without) = (crd.clone(), crd.clone());
    for CrdField { in_crd, .. } in fields {
        let path: json_patch::jsonptr::PointerBuf = in_crd.pointer().try_into().expect("a pointer");
        if path.resolve(crd).is_err() {
            path.assign(&mut with, json!({"type": "string"})).expect("its parent is a map");
        }
        path.delete(&mut without);
    }
    [with, without]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn crd(spec: Value) -> Value {
        let schema = json!({"properties": {"spec": spec, "status": {"type": "object"}}});
        json!({"spec": {"versions": [{"name": "v0"}, {"name": "v1", "schema": {"openAPIV3Schema": schema}}]}})
    }

    #[test]
    fn only_fields_that_nothing_needs_are_spare() {
        let text = json!({"type": "string"});
        let item = json!({"properties": {"used": text, "free": {"x-kubernetes-preserve-unknown-fields": true}}});
        let crd = crd(json!({
            "x-kubernetes-validations": [{"rule": "!has(self.is__dash__ruled)"}],
            "properties": {
                "list": {"type": "array", "items": item},
                "is-ruled": text,
                "filled": {"type": "string", "default": "a"},
                "outer": {"type": "object", "required": ["needed"], "properties": {"needed": text, "inner": text}},
            },
        }));
        let object = json!({"apiVersion": "lab/v1", "spec": {"list": [{}, {"used": "a"}]}});
        let names = |fields: &Vec<CrdField>| Vec::from_iter(fields.iter().map(|field| field.in_object.to_string()));
        let sorts = spare(&crd, &object);
        assert_eq!(
            Vec::from_iter(sorts.iter().map(names)),
            [["spec.list[0].free"], ["spec.outer"], ["spec.outer.inner"]]
        );
        let [with, without] = versions(&crd, &sorts.concat());
        assert_eq!(with, crd);

        let made_up = spare(&without, &object).concat();
        assert_eq!(names(&made_up), ["spec.madeUp"]);
        let [larger, same] = versions(&without, &made_up);
        assert_eq!((larger.pointer(&made_up[0].in_crd.pointer()), same), (Some(&text), without));
    }
}
