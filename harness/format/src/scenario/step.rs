//! The verbs.

use indexmap::IndexMap;
use parse_display::Display;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Simulate, User, Webhook, options::*};

/// A verb, alone or with its argument.
#[derive(Debug, Clone, Display, Deserialize, JsonSchema)]
#[display("{}", style = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// Plans, and saves the plan.
    Plan(Plan),
    /// Plans, then applies that plan.
    Apply(Plan),
    /// Imports a resource, now or through an import block.
    Import(Import),
    /// Drops a resource from state and leaves its object.
    Forget(Forget),
    /// Destroys now.
    Destroy(Destroy),
    /// Runs later steps with a release, another provider's SOURCE@RELEASE, an engine, or `tested`: all as at first.
    Use(#[schemars(with = "String")] Release),
    /// Changes manifests, or resources in `hcl`, with JSON Patches.
    Edit(IndexMap<String, json_patch::Patch>),
    /// Sets or removes manifests and files, replaces the `hcl`, or changes the module or its inputs.
    Configure(Configure),
    /// Creates an object behind the provider's back.
    Create(Create),
    /// Changes an object behind the provider's back.
    Patch(Patch),
    /// Deletes an object behind the provider's back.
    Delete(Object),
    /// Installs or replaces CRDs.
    Crds(Vec<String>),
    /// Makes the simulated node slow, or stops it, for the run's pods, addresses or volumes.
    Simulate(Simulate),
    /// Patches or refuses the run's objects of one kind, as an admission webhook.
    Webhook(Webhook),
    /// Runs later steps as a user with just these rights.
    User(User),
    /// Makes requests of the next engine step fail.
    Fault(Fault),
    /// Looks at a live object, the state or the outputs.
    Assert(Assert),
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Plan(Plan { name, .. })
            | Self::Apply(Plan { name, .. })
            | Self::Import(Import { name, .. })
            | Self::Forget(Forget { name, .. })
            | Self::Destroy(Destroy { name })
            | Self::Configure(Configure { name, .. })
            | Self::Create(Create { name, .. })
            | Self::Patch(Patch { name, .. })
            | Self::Simulate(Simulate { name, .. })
            | Self::Webhook(Webhook { name, .. })
            | Self::Fault(Fault { name, .. })
            | Self::Assert(Assert { name, .. }) => name.as_deref(),
            Self::Use(_) | Self::Edit(_) | Self::Delete(_) | Self::Crds(_) | Self::User(_) => None,
        }
    }

    pub fn meanwhile(&self) -> &[Step] {
        match self {
            Self::Plan(options) | Self::Apply(options) => &options.meanwhile,
            _ => &[],
        }
    }
}
