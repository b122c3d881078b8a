//! The options of `webhook` and `user`, which decide what the API server lets a provider do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An admission webhook for the run's objects of one kind. It replaces an earlier one for that kind.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Webhook {
    pub name: Option<String>,
    /// Such as `Deployment`. With `off`, leaving it out means every kind.
    pub kind: Option<String>,
    /// A JSON Patch for each object that is created or updated.
    pub patch: Option<json_patch::Patch>,
    /// Refuses each create and update with this text.
    pub deny: Option<String>,
    /// Ends the webhook.
    pub off: bool,
}

/// The RBAC rights that the providers have.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct User {
    /// In the run's namespace.
    pub rules: Vec<Rule>,
    /// In the whole cluster.
    pub cluster_rules: Vec<Rule>,
}

/// One of the `rules` of a Role.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Rule {
    pub verbs: Vec<String>,
    #[serde(default)]
    pub api_groups: Vec<String>,
    #[serde(default)]
    pub resources: Vec<String>,
    #[serde(default)]
    pub resource_names: Vec<String>,
    #[serde(default, rename = "nonResourceURLs")]
    pub non_resource_urls: Vec<String>,
}
