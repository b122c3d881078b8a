//! The steps' options, in their long forms. `shorthand` brings the short ones to these.

use std::{fmt, path::PathBuf, time::Duration};

use indexmap::IndexMap;
use parse_display::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Map, Value};
use tfconform_base::version::{self, Version};

use super::{Check, EngineName, OneOrMany, Step};
use crate::object::ObjectRef;

/// The options of `plan` and `apply`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub name: Option<String>,
    pub expect: Option<Expect>,
    /// The step must fail with this text, and the scenario goes on.
    pub error: Option<String>,
    /// A refusal with this text is correct too, and ends the scenario as a pass.
    pub may_error: Option<String>,
    /// The step may fail with any error but a crash or a time-out, and the scenario goes on.
    #[serde(default)]
    pub may_fail: bool,
    /// The step must warn with this text.
    pub warning: Option<String>,
    /// `false` plans without reading the live objects.
    #[serde(default = "super::model::yes")]
    pub refresh: bool,
    /// Plans to destroy everything.
    #[serde(default)]
    pub destroy: bool,
    #[serde(default)]
    pub skip_checks: Vec<Check>,
    /// `apply` only: applies the plan of the last `plan` step.
    #[serde(default)]
    pub saved: bool,
    /// `apply` only: cluster steps to run once the provider has written an object and read it back.
    #[serde(default)]
    pub meanwhile: Vec<Step>,
    /// Runs `meanwhile` this long after the write, read back or not.
    #[serde(default, deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    pub after: Option<Duration>,
}

/// What a plan does to a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, Serialize, Deserialize, JsonSchema)]
#[display(style = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    NoOp,
    Create,
    Update,
    Replace,
    Delete,
    Forget,
}

/// The actions allowed for every managed resource, or for each one named.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Expect {
    All(OneOrMany<Action>),
    Each(IndexMap<String, OneOrMany<Action>>),
}

impl<'de> Deserialize<'de> for Expect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            each @ Value::Object(_) => serde_json::from_value(each).map(Self::Each),
            all => serde_json::from_value(all).map(Self::All),
        }
        .map_err(D::Error::custom)
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    pub name: Option<String>,
    /// A manifest's name or a Terraform address.
    pub resource: String,
    /// By default a manifest's own, or the one that the state last held for the address.
    pub id: Option<String>,
    #[serde(default)]
    pub via: Via,
    /// The command must fail with this text, and the scenario goes on.
    pub error: Option<String>,
    /// A refusal with this text is correct too, and ends the scenario as a pass.
    pub may_error: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Command,
    Block,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forget {
    pub name: Option<String>,
    /// A manifest's name or a Terraform address.
    pub resource: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Destroy {
    pub name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Release {
    Tested,
    Other(Version),
    /// A release of the provider with this source, which need not be the one under test.
    Provider(String, Version),
    /// With no version, the pinned release.
    Engine(EngineName, Option<Version>),
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tested => f.write_str("the tested provider"),
            Self::Other(version) => version.fmt(f),
            Self::Provider(source, version) => write!(f, "{source}@{version}"),
            Self::Engine(name, Some(version)) => write!(f, "{name}@{version}"),
            Self::Engine(name, None) => name.fmt(f),
        }
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, wanted) = text.split_once('@').map_or((text.as_str(), None), |(name, wanted)| (name, Some(wanted)));
        match (serde_json::from_value(name.into()), wanted) {
            _ if text == "tested" => Ok(Self::Tested),
            (Ok(engine), _) => Ok(Self::Engine(engine, wanted.map(version::release).transpose()?)),
            (_, Some(wanted)) if name.contains('/') => Ok(Self::Provider(name.into(), version::release(wanted)?)),
            _ => version::release(&text).map(Self::Other).map_err(|cause| format!("{cause}, or write `tested`")),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Configure {
    pub name: Option<String>,
    /// Null removes one.
    pub manifests: IndexMap<String, Value>,
    /// Replaces all the `hcl`. Null removes it.
    #[serde(deserialize_with = "serde_with::rust::double_option::deserialize")]
    #[schemars(with = "Option<String>")]
    pub hcl: Option<Option<String>>,
    /// Null removes one.
    pub files: IndexMap<String, Option<String>>,
    /// Replaces the list of the charts that are served.
    pub charts: Option<Vec<String>>,
    /// Another folder in place of the module.
    pub module: Option<PathBuf>,
    /// Sets these of the module's variables, and keeps the others.
    pub variables: IndexMap<String, Value>,
    /// Replaces the list.
    pub var_files: Option<Vec<PathBuf>>,
    /// Sets these stand-ins, and keeps the others.
    pub stand_ins: IndexMap<String, Value>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Create {
    pub name: Option<String>,
    /// A manifest's name, or a whole object.
    pub object: Value,
    /// The field manager; `kubectl-create` by default.
    pub manager: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    pub name: Option<String>,
    pub object: Object,
    /// A JSON merge patch.
    pub merge: Option<Map<String, Value>>,
    /// Fields for a forced server-side apply.
    pub apply: Option<Map<String, Value>>,
    /// Writes to the status subresource.
    #[serde(default)]
    pub status: bool,
    /// The field manager; `kubectl-patch` by default.
    pub manager: Option<String>,
}

/// A manifest's name, a resource's address, or any object.
#[derive(Debug, Clone, Display, JsonSchema)]
#[display("{0}")]
#[schemars(untagged)]
pub enum Object {
    Named(String),
    Other(ObjectRef),
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(name) => Ok(Self::Named(name)),
            other @ Value::Object(_) => serde_json::from_value(other).map(Self::Other).map_err(D::Error::custom),
            _ => Err(D::Error::custom("expected a manifest's name, a resource's address, or {apiVersion, kind, name}")),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fault {
    pub name: Option<String>,
    /// Which requests. Dry runs and discovery never match.
    pub on: Requests,
    /// Only requests for this object.
    pub object: Option<Object>,
    /// How many requests; 1 by default.
    pub times: Option<std::num::NonZeroU32>,
    /// Answers with this status, and passes nothing on.
    pub status: Option<u16>,
    /// The answer's Retry-After.
    #[serde(deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    pub retry_after: Option<Duration>,
    /// Passes the request on, then drops the connection in place of the answer.
    pub drop: bool,
}

/// A kind of request. A server-side apply is both a create and an update.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Requests {
    #[default]
    Write,
    Create,
    Update,
    Delete,
    Read,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Assert {
    pub name: Option<String>,
    /// Looks at this live object.
    pub object: Option<Object>,
    /// Looks at this resource's values in state: a manifest's name or a Terraform address.
    pub state: Option<String>,
    /// Outputs, matched as by `has`.
    pub outputs: Option<Map<String, Value>>,
    /// Maps match by subset, lists by length and position, scalars by type and value.
    pub has: Option<Map<String, Value>>,
    /// As `has`, but a list may have other items and any order.
    pub contains: Option<Map<String, Value>>,
    /// JSON Pointers that must lead nowhere.
    pub lacks: Vec<String>,
    /// Whether the object, or the resource, must not exist.
    pub absent: bool,
    /// Tries again for this long.
    #[serde(deserialize_with = "duration")]
    #[schemars(with = "Option<String>")]
    pub within: Option<Duration>,
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let text = String::deserialize(deserializer)?;
    match humantime::parse_duration(&text) {
        Ok(duration) if duration <= Duration::from_hours(24) => Ok(Some(duration)),
        _ => Err(D::Error::custom(format!("\"{text}\" is not a duration of up to a day; write 500ms, 10s or 2m"))),
    }
}
