//! A place in the API server's OpenAPI document, of version 2 or 3.

use serde_json::Value;
use tfconform_base::json::items;
use tfconform_format::object::ObjectRef;

#[derive(Clone, Copy)]
pub struct Schema<'a> {
    /// The document's schemas, by name.
    all: &'a Value,
    /// Null where nothing is known.
    node: &'a Value,
}

impl<'a> Schema<'a> {
    pub fn of_kind(all: &'a Value, object: &ObjectRef) -> Self {
        let version = object.version();
        let is_it =
            |it: &Value| it["kind"] == *object.kind && it["group"] == object.group() && it["version"] == version;
        let mut nodes = tfconform_base::json::children(all);
        let node = nodes.find(|node| items(&node["x-kubernetes-group-version-kind"]).iter().any(is_it));
        Self { all, node: node.unwrap_or(&Value::Null) }
    }

    fn at(self, node: &'a Value) -> Self {
        let reference = node["$ref"].as_str().or(node["allOf"][0]["$ref"].as_str());
        Self { node: reference.and_then(|path| path.rsplit('/').next()).map_or(node, |name| &self.all[name]), ..self }
    }

    pub fn is_list(self) -> bool {
        self.node["type"] == "array"
    }

    /// Whether it has fields of fixed names, unlike a map of labels.
    pub fn has_fields(self) -> bool {
        self.node["properties"].is_object()
    }

    pub fn format(self) -> &'a str {
        self.node["format"].as_str().unwrap_or_default()
    }

    pub fn item(self) -> Self {
        self.at(&self.node["items"])
    }

    /// A field, or an entry of a map.
    pub fn key(self, name: &str) -> Self {
        self.at(self.node["properties"].get(name).unwrap_or(&self.node["additionalProperties"]))
    }

    /// The field that has an attribute's name, but for case, underscores and a plural ending.
    pub fn field_for(self, attribute: &str) -> Option<&'a str> {
        let (fields, wanted) = (self.node["properties"].as_object()?, attribute.replace('_', ""));
        let plurals = [format!("{wanted}s"), format!("{wanted}es"), format!("{}ies", wanted.trim_end_matches('y'))];
        let mut forms =
            std::iter::once(&*wanted).chain(plurals.iter().map(String::as_str)).chain(wanted.strip_suffix('s'));
        forms.find_map(|form| fields.keys().find(|field| field.eq_ignore_ascii_case(form))).map(String::as_str)
    }

    /// An attribute's value in the type of this field. `None` if it has no such form, as an empty text has no number.
    pub fn convert(self, value: &Value) -> Option<Value> {
        if self.is_list() {
            let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            return list.iter().map(|item| self.item().convert(item)).collect();
        }
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match self.node["type"].as_str() {
            _ if value.is_array() || value.is_object() => None,
            _ if self.format() == "int-or-string" => Some(text.parse::<i64>().map_or(text.into(), Value::from)),
            // A file's mode is written in octal.
            Some("integer") => {
                i64::from_str_radix(&text, if text.starts_with('0') { 8 } else { 10 }).ok().map(Value::from)
            }
            Some("boolean") => text.parse::<bool>().ok().map(Value::from),
            Some("string") => Some(text.into()),
            Some("object") => None,
            _ => Some(value.clone()),
        }
    }
}
