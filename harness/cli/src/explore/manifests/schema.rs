//! One view of a kind's schema, whether it comes from a CRD or from the cluster's OpenAPI document.

use std::sync::Arc;

use serde_json::{Value, json};
use tfconform_base::json::{FieldPath, Segment, items};
use tfconform_format::object::ObjectRef;

/// Real documents need two steps. The limit ends a loop of references.
const MAX_REFERENCES: usize = 8;

/// The schema of a whole object, with the document that its references point into.
#[derive(Debug, Clone)]
pub struct KindSchema {
    document: Arc<Value>,
    top: Value,
}

impl KindSchema {
    /// `None` unless the CRD serves the object's kind at its version.
    pub fn from_crd(crd: &Value, object: &ObjectRef) -> Option<Self> {
        let spec = &crd["spec"];
        let serves = |version: &&Value| version["name"] == object.version() && version["served"] == true;
        let version = items(&spec["versions"]).iter().find(serves)?;
        (spec["group"] == object.group() && spec["names"]["kind"] == *object.kind)
            .then(|| Self::new(Arc::default(), &version["schema"]["openAPIV3Schema"]))
    }

    /// Reads version 3 of OpenAPI, and version 2, which is all that Kubernetes has before 1.24.
    pub fn from_openapi(document: &Arc<Value>, object: &ObjectRef) -> Option<Self> {
        let wanted = json!({"group": object.group(), "version": object.version(), "kind": object.kind});
        let schemas = document["components"]["schemas"].as_object().or(document["definitions"].as_object())?;
        let top =
            schemas.values().find(|schema| items(&schema["x-kubernetes-group-version-kind"]).contains(&wanted))?;
        Some(Self::new(document.clone(), top))
    }

    /// A CRD says nothing of `metadata`, and the rest of a built-in kind's is not the user's to change.
    fn new(document: Arc<Value>, top: &Value) -> Self {
        let texts = json!({"type": "object", "additionalProperties": {"type": "string"}});
        let mut properties = top["properties"].as_object().cloned().unwrap_or_default();
        properties.insert("metadata".into(), json!({"properties": {"labels": texts, "annotations": texts}}));
        let mut top = top.as_object().cloned().unwrap_or_default();
        top.insert("properties".into(), properties.into());
        Self { document, top: top.into() }
    }

    pub fn top(&self) -> FieldSchema<'_> {
        FieldSchema { document: &self.document, node: &self.top }
    }
}

/// Whether a place says which object this is, or is the server's. No change and no cut touches such a place.
pub fn is_fixed(path: &FieldPath) -> bool {
    match path.0.as_slice() {
        [] => true,
        [Segment::Key(key)] => ["apiVersion", "kind", "metadata", "status"].contains(&key.as_str()),
        [Segment::Key(top), Segment::Key(key), ..] if top == "metadata" => key != "labels" && key != "annotations",
        [Segment::Key(top), ..] => top == "status",
        _ => false,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueType {
    /// Has named fields.
    Record,
    /// Takes any key.
    Map,
    List,
    Text,
    Integer,
    Number,
    Boolean,
    /// An int-or-string, or a quantity.
    NumberOrText,
    /// Takes any value.
    Free,
}

/// The schema of one place.
#[derive(Debug, Clone, Copy)]
pub struct FieldSchema<'a> {
    document: &'a Value,
    node: &'a Value,
}

impl<'a> FieldSchema<'a> {
    fn at(self, mut node: &'a Value) -> Self {
        for _ in 0..MAX_REFERENCES {
            // Version 3 wraps a reference in `allOf` to put a description beside it.
            let Some(reference) = node["$ref"].as_str().or(node["allOf"][0]["$ref"].as_str()) else { break };
            node = self.document.pointer(reference.trim_start_matches('#')).unwrap_or(&Value::Null);
        }
        Self { node, ..self }
    }

    pub fn keyword(self, name: &str) -> &'a Value {
        &self.node[name]
    }

    pub fn value_type(self) -> ValueType {
        let node = self.node;
        let may_be_text = items(&node["oneOf"]).iter().any(|alternative| alternative["type"] == "string");
        if node["x-kubernetes-int-or-string"] == true || node["format"] == "int-or-string" || may_be_text {
            return ValueType::NumberOrText;
        }
        match node["type"].as_str() {
            Some("array") => ValueType::List,
            Some("string") => ValueType::Text,
            Some("integer") => ValueType::Integer,
            Some("number") => ValueType::Number,
            Some("boolean") => ValueType::Boolean,
            _ if node["properties"].is_object() => ValueType::Record,
            _ if node["additionalProperties"].is_object() => ValueType::Map,
            _ => ValueType::Free,
        }
    }

    /// The names of a record's fields.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        self.node["properties"].as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str))
    }

    /// The schema of what stands under a key. That of an undeclared one is free-form.
    pub fn field(self, key: &str) -> Self {
        self.at(self.node["properties"].get(key).unwrap_or(&self.node["additionalProperties"]))
    }

    pub fn item(self) -> Self {
        self.at(&self.node["items"])
    }

    pub fn required(self) -> impl Iterator<Item = &'a str> {
        required(self.node)
    }

    /// Whether a key that the schema does not name may be set.
    pub fn takes_any_key(self) -> bool {
        matches!(self.value_type(), ValueType::Map | ValueType::Free)
            || self.node["x-kubernetes-preserve-unknown-fields"] == true
    }

    /// Whether a `oneOf` has these two fields in different alternatives.
    pub fn are_alternatives(self, one: &str, other: &str) -> bool {
        std::iter::once(self.node).chain(items(&self.node["allOf"])).any(|node| {
            let place = |key| items(&node["oneOf"]).iter().position(|branch| required(branch).any(|name| name == key));
            place(one).zip(place(other)).is_some_and(|(one, other)| one != other)
        })
    }
}

fn required(node: &Value) -> impl Iterator<Item = &str> {
    items(&node["required"]).iter().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn deployment() -> ObjectRef {
        ObjectRef::of(&json!({"apiVersion": "apps/v1", "kind": "Deployment"}))
    }

    #[rstest]
    #[case("/components/schemas", |schemas| json!({"components": {"schemas": schemas}}))]
    #[case("/definitions", |schemas| json!({"definitions": schemas}))]
    fn references_are_followed_and_a_loop_of_them_ends(#[case] home: &str, #[case] wrap: fn(Value) -> Value) {
        let to = |name: &str| json!({"$ref": format!("#{home}/{name}")});
        let document = Arc::new(wrap(json!({
            "Deployment": {
                "x-kubernetes-group-version-kind": [{"group": "apps", "kind": "Deployment", "version": "v1"}],
                "properties": {"surge": {"allOf": [to("Either")]}, "loop": to("Loop"), "lost": to("Lost")},
            },
            "Either": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
            "Loop": to("Loop"),
        })));
        let schema = KindSchema::from_openapi(&document, &deployment()).unwrap();
        let shapes = ["surge", "loop", "lost", "metadata"].map(|key| schema.top().field(key).value_type());
        assert_eq!(shapes, [ValueType::NumberOrText, ValueType::Free, ValueType::Free, ValueType::Record]);
    }

    #[rstest]
    #[case("apps", "v1", true, true)]
    #[case("apps", "v1", false, false)]
    #[case("apps", "v2", true, false)]
    #[case("other", "v1", true, false)]
    fn a_crd_answers_only_for_what_it_serves(
        #[case] group: &str,
        #[case] version: &str,
        #[case] served: bool,
        #[case] answers: bool,
    ) {
        let versions = json!([{"name": version, "served": served}]);
        let crd = json!({"spec": {"group": group, "names": {"kind": "Deployment"}, "versions": versions}});
        assert_eq!(KindSchema::from_crd(&crd, &deployment()).is_some(), answers);
    }
}
