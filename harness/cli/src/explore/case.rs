//! A case is an object before and after a change, and a path through the lifecycle. It runs as a scenario.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value, json};
use tfconform_base::{
    json::{self, FieldPath},
    version::Version,
};

use super::{crd_fields::CrdField, seeds::NAME};

/// The field manager that a scenario names where another manager takes part.
const MANAGER: &str = "platform";

/// A path through a resource's life, from the simplest on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lifecycle {
    /// Has no change, so only shrinking comes to it.
    Create,
    Update,
    ImportCommand,
    ImportBlock,
    Adopt,
    Drift,
    Upgrade,
    SecondWriter,
    CrdGains,
    CrdLoses,
}

impl Lifecycle {
    /// Those that import alternate with the others, so that a change meets both sorts early.
    pub const EXPLORED: [Self; 6] =
        [Self::ImportCommand, Self::Update, Self::ImportBlock, Self::Drift, Self::Adopt, Self::Upgrade];
}

impl fmt::Display for Lifecycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The release that writes the state on the upgrade path.
#[derive(Debug, Clone)]
pub struct OlderRelease {
    pub source: String,
    pub version: Version,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Case {
    pub path: Lifecycle,
    pub before: Value,
    pub after: Value,
    /// Those that its CRD gains or loses.
    pub crd_fields: Vec<CrdField>,
}

/// What a case's scenario needs beside the case.
#[derive(Default)]
pub struct Surroundings<'a> {
    /// The file of its CRD, and of the same without the case's `crd_fields`.
    pub crd: Option<String>,
    pub lesser_crd: Option<String>,
    pub older: Option<&'a OlderRelease>,
    pub second_writer: Option<&'a str>,
}

impl Case {
    /// The creation of one object.
    pub fn create(object: &Value) -> Self {
        Self { path: Lifecycle::Create, before: object.clone(), after: object.clone(), crd_fields: Vec::new() }
    }

    pub fn kind(&self) -> &str {
        self.before["kind"].as_str().unwrap_or_default()
    }

    /// The number of values in both objects.
    pub fn size(&self) -> usize {
        json::descendants(&self.before).chain(json::descendants(&self.after)).count()
    }

    /// The deepest place that holds the whole change, if there is a change.
    pub fn place(&self) -> Option<FieldPath> {
        let paths = json::differences(&self.before, &self.after).into_iter().map(|difference| difference.path);
        paths.reduce(|FieldPath(one), FieldPath(other)| {
            FieldPath(one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|pair| pair.0).collect())
        })
    }

    /// What a correct provider does.
    pub fn description(&self) -> String {
        let kind = self.kind();
        let change = match self.place() {
            None => format!("This {kind} applies unchanged"),
            Some(FieldPath(place)) if place.is_empty() => format!("This {kind} can change"),
            Some(place) => format!("This {kind}'s {place} can change"),
        };
        let fields = match self.crd_fields.as_slice() {
            [only] => only.in_object.to_string(),
            several => format!("{} fields", several.len()),
        };
        match self.path {
            Lifecycle::SecondWriter => format!("A second resource can write to this {kind}."),
            Lifecycle::CrdGains => format!("{change} after its CRD gains {fields}."),
            Lifecycle::CrdLoses => format!("{change} after its CRD loses {fields}."),
            Lifecycle::Create => format!("This {kind} can be created and destroyed."),
            Lifecycle::Update => format!("{change} in a second apply."),
            Lifecycle::ImportCommand => format!("{change} in the first apply after an import."),
            Lifecycle::ImportBlock => format!("{change} in the apply that imports it."),
            Lifecycle::Adopt => format!("{change} after someone else created it and it was imported."),
            Lifecycle::Drift => {
                format!("{change} behind the provider's back, and the next apply restores the manifest.")
            }
            Lifecycle::Upgrade => format!("{change} with state from an older release."),
        }
    }

    /// The scenario, as the JSON of its file.
    pub fn document(&self, surroundings: Surroundings) -> Value {
        let Surroundings { crd, lesser_crd, older, second_writer } = surroundings;
        let (crd, later_crd) = if self.path == Lifecycle::CrdGains { (lesser_crd, crd) } else { (crd, lesser_crd) };
        let name = self.kind().to_lowercase();
        let edit =
            (self.before != self.after).then(|| json!({"edit": {&name: json_patch::diff(&self.before, &self.after)}}));
        let step = |verb: &str| Some(json!({verb: name}));
        let (create, change) = (Some(json!({"apply": {"name": "create"}})), Some(json!({"apply": {"name": "change"}})));
        let older = older.filter(|_| self.path == Lifecycle::Upgrade);
        let steps = match self.path {
            Lifecycle::Create => vec![create],
            Lifecycle::Update => vec![create, edit, change],
            Lifecycle::SecondWriter => {
                vec![create, second_writer.map(|hcl| json!({"configure": {"hcl": hcl.replace(NAME, &name)}})), change]
            }
            Lifecycle::CrdGains | Lifecycle::CrdLoses => vec![create, Some(json!({"crds": [later_crd]})), change],
            Lifecycle::ImportCommand => vec![create, step("forget"), step("import"), edit, change],
            Lifecycle::ImportBlock => {
                vec![create, step("forget"), edit, Some(json!({"import": {"resource": name, "via": "block"}})), change]
            }
            Lifecycle::Adopt => vec![step("create"), step("import"), edit, change],
            Lifecycle::Drift => {
                let merge = merge_patch(&json::without_nulls(&self.before), &json::without_nulls(&self.after));
                vec![create, Some(json!({"patch": {"object": name, "merge": merge}})), change]
            }
            Lifecycle::Upgrade => {
                let first = older.map(|older| json!({"use": older.version}));
                vec![first, create, Some(json!({"use": "tested"})), edit, change]
            }
        };
        let shared = matches!(self.path, Lifecycle::Adopt | Lifecycle::Drift);
        let keys = [
            ("description", Some(json!(self.description()))),
            ("tags", Some(json!(["found"]))),
            ("requires", older.map(|older| json!({"provider": older.source}))),
            ("crds", crd.map(|crd| json!([crd]))),
            ("field_manager", shared.then(|| json!({"name": MANAGER, "force": true}))),
            ("manifests", Some(json!({&name: self.before}))),
            ("steps", Some(steps.into_iter().flatten().collect())),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

/// The JSON merge patch from one value to another. Neither may hold a null.
fn merge_patch(from: &Value, to: &Value) -> Value {
    let (Value::Object(from), Value::Object(to)) = (from, to) else { return to.clone() };
    let removed = from.keys().filter(|key| !to.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let set = (to.iter().filter(|(key, value)| from.get(*key) != Some(value)))
        .map(|(key, value)| (key.clone(), merge_patch(from.get(key).unwrap_or(&Value::Null), value)));
    removed.chain(set).collect::<Map<_, _>>().into()
}
