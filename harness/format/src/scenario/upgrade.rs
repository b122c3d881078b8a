//! The key `upgrade`, which makes a scenario a rehearsal.

use std::{fmt, path::PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use tfconform_base::version::{self, Version};

use super::EngineName;

/// The old side of an upgrade of the module. The new side has the provider and the engine under test.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Upgrade {
    /// The old releases, as SOURCE@RELEASE or ENGINE@RELEASE. A path can stand for a release.
    #[schemars(with = "Vec<String>")]
    pub from: Vec<Binary>,
    /// The new releases of the providers that are not under test.
    #[schemars(with = "Vec<String>")]
    pub to: Vec<Binary>,
    /// The module as it will be after the upgrade.
    pub changed: Option<PathBuf>,
    /// The git revision at which the old side reads the module.
    pub base: Option<String>,
    /// The value of `terraform.workspace`.
    pub workspace: Option<String>,
}

/// A release of a provider or of an engine, or a file that is one.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Binary {
    /// A provider's source, or the name of an engine.
    pub name: String,
    pub release: Option<Version>,
    /// Empty for a release.
    pub path: PathBuf,
}

impl Binary {
    pub fn engine(&self) -> Option<EngineName> {
        serde_json::from_value(self.name.as_str().into()).ok()
    }
}

impl TryFrom<String> for Binary {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let wrong = || format!("\"{text}\" names no release; write hashicorp/helm@2.17.0 or terraform@1.9.8");
        let (name, build) = text.split_once('@').ok_or_else(wrong)?;
        let release = (!build.contains('/')).then(|| version::release(build)).transpose()?;
        let binary = Self { name: name.into(), path: if release.is_some() { "" } else { build }.into(), release };
        if binary.engine().is_some() || name.contains('/') { Ok(binary) } else { Err(wrong()) }
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.release {
            Some(release) => write!(f, "{}@{release}", self.name),
            None => write!(f, "{}@{}", self.name, self.path.display()),
        }
    }
}
