//! Short ways of writing things. They are spelled out before typing, so that each error has one form to speak of.

use std::{borrow::Cow, fmt, ops::Deref};

use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Value, json};
use tfconform_base::version::{Range, Version};

/// Verbs that can stand alone.
pub const BARE: [&str; 3] = ["plan", "apply", "destroy"];
/// Verbs that can take a name in place of their options, and the option that it stands for.
pub const NAMED: [(&str, &str); 3] = [("import", "resource"), ("forget", "resource"), ("create", "object")];

/// Brings a list of steps to their long forms.
pub fn expand(steps: Option<&mut Value>) {
    for step in steps.and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(verb) = step.as_str() {
            *step = json!({ verb: null });
        }
        for (verb, argument) in step.as_object_mut().into_iter().flatten() {
            if argument.is_null() && verb != "delete" {
                *argument = json!({});
            } else if let Some((_, key)) = NAMED.iter().find(|(named, _)| named == verb && argument.is_string()) {
                *argument = json!({ *key: argument });
            }
            expand(argument.get_mut("meanwhile").filter(|_| verb == "apply"));
        }
    }
}

/// One value, or a list of them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct OneOrMany<T>(pub Vec<T>);

impl OneOrMany<Range> {
    pub fn includes(&self, version: &Version) -> bool {
        self.iter().any(|range| range.contains(version))
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: fmt::Display> fmt::Display for OneOrMany<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(T::to_string).join(" or "))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = match Value::deserialize(deserializer)? {
            Value::Array(list) if list.is_empty() => return Err(D::Error::custom("an empty list matches nothing")),
            Value::Array(list) => list,
            one => vec![one],
        };
        serde_json::from_value(list.into()).map(Self).map_err(D::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<T>();
        json_schema!({"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]})
    }
}
