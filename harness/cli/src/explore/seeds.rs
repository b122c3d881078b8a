//! What a schema does not say about valid configurations, as data beside the provider's profile.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use tfconform_base::{Result, version::Version};
use tfconform_format::{object::kind_in, provider::Profile, yaml};

const BUILT_IN: [(&str, &str); 2] = [
    ("hashicorp/kubernetes", include_str!("../../../assets/profiles/kubernetes.seeds.yaml")),
    ("hashicorp/helm", include_str!("../../../assets/profiles/helm.seeds.yaml")),
];

/// Stands for a resource's name, which differs for each case of a batch.
pub const NAME: &str = "@name@";
/// Starts the name of a data source, as it does in an address.
pub const DATA: &str = "data.";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seeds {
    /// Set in each type that has these attributes.
    pub common: Value,
    /// What makes a type give up its wait after some seconds.
    pub short_wait: Value,
    /// What keeps the cluster from acting on an object. Batches that try a shared block set it, to save time.
    pub idle: Value,
    /// Written beside each configuration.
    pub files: IndexMap<String, String>,
    /// What some of those are replaced with, on the path that changes them.
    pub new_files: IndexMap<String, String>,
    /// By a type's name, or by its kind.
    types: IndexMap<String, TypeSeed>,
    /// Setting one of a list removes its siblings of that list.
    alternatives: Vec<Vec<String>>,
    /// By the end of a path that starts with the kind.
    attributes: IndexMap<String, AttributeSeed>,
    /// HCL of a resource that writes to the object of the manifest called [`NAME`].
    pub second_writer: Option<String>,
    /// An upgrade starts from the first of these that is older than the tested release. Each type also gets one from the last.
    pub upgrade_from: Vec<Version>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeSeed {
    /// What a valid configuration needs beyond its required attributes.
    pub config: Value,
    /// Why the type is not explored.
    pub skip: Option<String>,
    /// Whether its objects affect others in their namespace.
    pub apart: bool,
    /// Whether a namespace can hold only one.
    pub alone: bool,
    /// Whether a copy of a user's own resource could act on something real, such as a disk.
    pub no_copy: bool,
    /// An object that someone else must have made, or a list of them.
    pub needs: Option<Value>,
    /// What makes it wait until its object is ready.
    pub waits: Option<Value>,
    /// Whether the provider's docs say that it cannot be imported, although the provider tries.
    pub no_import: bool,
    /// The type that makes the object which this one writes to, or reads.
    pub host: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AttributeSeed {
    pub values: Vec<Value>,
    /// What must be set too, in the block that holds the first name of the key.
    pub with: Value,
    pub skip: Option<String>,
    /// Whether it only steers the provider, and is not meant to change the object.
    pub local: bool,
    /// Whether it may change, but must never be left out or blank.
    pub always_set: bool,
    /// Whether no other value than these is safe, not even one from the user's own resource.
    pub only: bool,
    /// Whether a number is never to take the edges of its range.
    pub no_edges: bool,
    /// An object that someone else must have made, or a list of them, for the cases that try this attribute.
    pub needs: Option<Value>,
}

impl Seeds {
    /// Those of `file`, or else the built-in ones for this provider, if there are any.
    pub fn load(profile: &Profile, file: Option<&Path>) -> Result<Self> {
        let parse = |text: &str, path: &Path| -> Result<Self> {
            let seeds = yaml::document(text).and_then(|document| document.deserialize(document.to_json()?));
            seeds.map_err(|problem| problem.in_file(path))
        };
        let text = BUILT_IN.iter().find(|(source, _)| profile.is(source)).map_or("{}", |(_, text)| text);
        let built_in = parse(text, Path::new("built-in seeds"))?;
        let Some(file) = file else { return Ok(built_in) };
        let mut seeds = parse(&yaml::read(file)?, file)?;
        seeds.upgrade_from.extend(built_in.upgrade_from);
        Ok(seeds)
    }

    /// A type's seed, and its place among them.
    pub fn of_type(&self, resource_type: &str) -> Option<(usize, &TypeSeed)> {
        let kind = format!("{}{}", if resource_type.starts_with(DATA) { DATA } else { "" }, kind_in(resource_type));
        let found = self.types.get_full(resource_type).or_else(|| self.types.get_full(&kind));
        found.map(|(place, _, seed)| (place, seed))
    }

    /// The seeds of an attribute, from the longest key on. Each comes with the depth of the block that `with` is for.
    pub fn of_attribute(&self, kind: &str, names: &[String]) -> impl Iterator<Item = (usize, &AttributeSeed)> {
        let whole = format!("{kind}.{}", names.join("."));
        let keys = [(0, whole)].into_iter().chain((0..names.len()).map(|depth| (depth, names[depth..].join("."))));
        keys.filter_map(|(depth, key)| Some((depth, self.attributes.get(&key)?)))
    }

    pub fn alternatives_to<'a>(&'a self, name: &'a String) -> impl Iterator<Item = &'a String> {
        self.alternatives.iter().filter(|list| list.contains(name)).flatten().filter(move |other| *other != name)
    }
}

/// Puts a made-up text in the place of each in a secret value. It is JSON, as some types of Secret need, and it is in
/// base64 if the original could be.
pub fn disguise(secret: &mut Value) {
    const MADE_UP: &str = r#"{"made":"up"}"#;
    match secret {
        Value::String(text) if BASE64_STANDARD.decode(&text).is_ok() => *text = BASE64_STANDARD.encode(MADE_UP),
        Value::String(text) => *text = MADE_UP.into(),
        Value::Array(list) => list.iter_mut().for_each(disguise),
        Value::Object(map) => map.values_mut().for_each(disguise),
        _ => {}
    }
}
