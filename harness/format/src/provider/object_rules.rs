//! The part of a profile that says which objects a resource makes, and which objects the checks must treat apart.
//!
//! Each rule is a pattern: a map that fits a value if all its entries do. `"*"` fits anything that is there, and null
//! fits what is not.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tfconform_base::{Result, json};

use super::template::render_attributes;
use crate::{object::ObjectRef, scenario::OneOrMany};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResourceRules {
    /// A template over the resource's attributes, where `id` is not what an import takes.
    import_id: Option<String>,
    /// A pattern of its objects, whose texts are such templates. Needed where the state holds no object's uid.
    makes: Option<Value>,
    /// A pattern of the resource's attributes, with which a destroy leaves its objects.
    leaves_objects_if: Option<Value>,
    /// A pattern of its attributes, with which its objects depend on earlier configurations too.
    keeps_history_if: Option<Value>,
    /// Arguments that a fresh create sets, so that it starts nothing and waits for nothing.
    #[serde(default)]
    pub fresh_create: Map<String, Value>,
    /// With these attributes in its state, the provider updates the resource, although its configuration is the same.
    #[serde(default)]
    pub updates_from: Map<String, Value>,
    /// The attribute that holds its manifest, as a value or as a YAML text.
    pub manifests: Option<String>,
    /// The object that it changes or reads, and does not make. A text that starts with `/` points to an attribute.
    pub object: Option<ObjectRef>,
    /// For an attribute that is not called as its field is: a pointer to the field, or several if the kind decides.
    #[serde(default)]
    pub fields: IndexMap<String, OneOrMany<String>>,
    pub awaits: Option<Awaits>,
    pub settings: Option<Settings>,
}

/// For a resource that can wait until fields of its object have some values.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Awaits {
    /// Pointers to its maps from a field's path to a regular expression.
    pub fields: Vec<String>,
    /// The attribute that holds a copy of the object.
    pub copy: String,
    /// The fields that the copy never has.
    #[serde(default)]
    pub left_out: Vec<String>,
}

/// For a resource that takes values by name, and stores them in a Secret.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The attributes whose items have a `name` and a `value`.
    pub lists: Vec<String>,
    /// A pattern of the Secret, whose texts are templates over the resource's attributes.
    record: Value,
    /// A pointer to the Secret's entry that holds JSON, packed with gzip and base64.
    pub packed: String,
    /// A pointer to the values in that JSON.
    pub values: String,
}

impl Settings {
    pub fn record(&self, attributes: &Value) -> Value {
        filled(&self.record, attributes)
    }
}

fn filled(pattern: &Value, attributes: &Value) -> Value {
    json::map_strings(pattern, &|template| render_attributes(template, attributes).unwrap_or_default())
}

/// What the checks `sends`, `reads` and `extras` cannot tell from a name.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ValueRules {
    /// The fields whose zero means the same as leaving them out.
    pub harmless: Vec<String>,
    /// The fields in which even a zero changes what the object does.
    pub meaningful: Vec<String>,
    /// The attributes that the provider does not mean to read in full, such as `metadata.annotations`.
    pub unread: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectRules {
    ignored: Vec<Value>,
    kept: Vec<Value>,
    /// Profiles of format 1 may have this. `updates_from` now observes what it guessed.
    #[serde(rename = "history_words")]
    _history_words: Vec<String>,
}

/// What the checks ask of an object.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Ordinary,
    /// It is meant to stay when its resource goes.
    Kept,
    /// Nothing: it is the provider's bookkeeping, or has a life of its own.
    Ignored,
}

impl ResourceRules {
    pub(super) fn try_out(&self) -> Result<()> {
        let patterns = self.makes.iter().chain(self.settings.as_ref().map(|settings| &settings.record));
        (patterns.flat_map(json::descendants).filter_map(Value::as_str))
            .chain(self.import_id.as_deref())
            .try_for_each(|template| render_attributes(template, &Value::Null).map(drop))
    }

    pub fn import_id(&self, attributes: &Value) -> Option<String> {
        render_attributes(self.import_id.as_ref()?, attributes).ok()
    }

    /// The pattern of the objects that the resource with these attributes makes.
    pub fn makes(&self, attributes: &Value) -> Option<Value> {
        self.makes.as_ref().map(|pattern| filled(pattern, attributes))
    }

    /// Whether its attributes are the fields of one object that it makes.
    pub fn is_typed(&self) -> bool {
        self.makes.is_none() && self.manifests.is_none() && self.object.is_none()
    }

    pub fn object(&self, attributes: &Value) -> Option<ObjectRef> {
        let ObjectRef { api_version, kind, name, namespace } = self.object.as_ref()?;
        let fill = |text: &String| match text.starts_with('/') {
            true => attributes.pointer(text)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned),
            false => Some(text.clone()),
        };
        let namespace = namespace.as_ref().and_then(fill);
        Some(ObjectRef { api_version: fill(api_version)?, kind: fill(kind)?, name: fill(name)?, namespace })
    }

    pub fn keeps_history(&self, attributes: &Value) -> bool {
        self.keeps_history_if.as_ref().is_some_and(|pattern| fits(pattern, attributes))
    }

    pub fn leaves_objects(&self, attributes: &Value) -> bool {
        self.leaves_objects_if.as_ref().is_some_and(|pattern| fits(pattern, attributes))
    }
}

impl ObjectRules {
    pub fn role(&self, object: &Value) -> Role {
        let any_fits = |patterns: &[Value]| patterns.iter().any(|pattern| fits(pattern, object));
        match (any_fits(&self.ignored), any_fits(&self.kept)) {
            (true, _) => Role::Ignored,
            (false, true) => Role::Kept,
            (false, false) => Role::Ordinary,
        }
    }
}

pub fn fits(pattern: &Value, value: &Value) -> bool {
    match pattern {
        Value::Object(entries) => entries.iter().all(|(key, pattern)| fits(pattern, &value[key])),
        _ => pattern == value || (pattern == "*" && !value.is_null()),
    }
}
