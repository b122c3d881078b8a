//! What a provider's profile says about copying a module: the `modules` key.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use tfconform_base::version::{Range, Version};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The arguments and blocks of a `provider` block that stay. All others could name a cluster or a credential.
    pub keep: Vec<String>,
    /// Blocks of a `provider` block that stay with nothing set, since a release may refuse the block itself.
    pub keep_empty: Vec<String>,
    /// Data sources that reach outside, and so need a stand-in.
    pub outside: Vec<Outside>,
    /// Arguments that run a program, hold a credential or write to the user's folder.
    pub disarm: Vec<Adjustment>,
    /// How to turn off the waits that nothing here could end, such as one for an operator.
    pub waits: Vec<Adjustment>,
    pub namespaces: Namespaces,
    /// A local chart's dependencies, which are downloaded into its folder.
    pub dependencies: Option<Dependencies>,
    /// The variables of the user's environment that its downloads need.
    pub inherits: Vec<String>,
    /// Whether it gets the names and addresses from the user's `helm repo add`.
    pub helm_repositories: bool,
    pub clusters: Option<Clusters>,
    /// The first entry for a type counts.
    pub next_change: Vec<NextChange>,
    /// Patterns of the objects that an update creates again each time.
    pub hooks: Vec<Value>,
    /// Patterns of the objects that each record one revision of a resource.
    pub revisions: Vec<Value>,
    /// The user agents with which its data sources and patches look for an object. A rehearsal makes that object up.
    pub reads_as: Vec<String>,
    /// The resource types whose behaviour depends on the schema of a CRD.
    pub needs_schema: Vec<String>,
    /// Parts of the errors that it gives for a folder which was written for an older Kubernetes.
    pub needs_older_kubernetes: Vec<String>,
    /// The source of a fork that runs in its place, where it can't be fetched and is not what a rehearsal moves.
    pub stand_in: Option<String>,
}

/// An argument that makes a resource write into a folder. It stays only where that folder is a part of the copy.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dependencies {
    pub switch: String,
    /// The argument that names the folder.
    pub folder: String,
    /// The file in it that has their URLs, none of which may hold a credential.
    pub list: String,
}

/// How a `provider` block names its cluster.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clusters {
    /// The first of these arguments that it has tells one cluster from another.
    pub named_by: Vec<String>,
    /// The argument that takes the path of a kubeconfig.
    pub kubeconfig: String,
}

/// One small change to a resource.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NextChange {
    /// Empty for all types.
    #[serde(default)]
    pub types: Vec<String>,
    /// The block that has the argument, if the resource does not.
    pub block: Option<String>,
    /// With none, these types get no change.
    pub argument: Option<String>,
    /// An expression, in which `old` is the argument's value, and the word `next` differs between the two sides.
    #[serde(default)]
    pub value: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outside {
    #[serde(rename = "type")]
    pub kind: String,
    /// Only where it has this argument.
    pub with: Option<String>,
}

/// A change to each resource or data source of some types.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub types: Vec<String>,
    pub version: Option<Range>,
    /// Only where it has this argument.
    pub with: Option<String>,
    /// Arguments and blocks to leave unset.
    #[serde(default)]
    pub unset: Vec<String>,
    /// Arguments that may hold a URL, from which the credentials are taken out.
    #[serde(default)]
    pub urls: Vec<String>,
    /// Arguments to set, whether or not the module sets them.
    #[serde(default)]
    pub set: IndexMap<String, Value>,
}

/// Where a resource's planned values name a namespace, as JSON Pointers.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Namespaces {
    pub used: Vec<String>,
    pub created: Vec<Created>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Created {
    pub types: Vec<String>,
    pub name: String,
    /// Only where the resource has these values.
    #[serde(default)]
    pub when: IndexMap<String, Value>,
}

/// A provider that may run: one with a profile, or a helper.
#[derive(Debug, Clone)]
pub struct Runnable {
    pub source: String,
    pub version: Version,
    pub is_helper: bool,
    pub rules: Rules,
    /// HCL to add to each of its `provider` blocks.
    pub config: String,
}

impl Runnable {
    pub fn local_name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or(&self.source)
    }

    /// Those of `adjustments` that are for this release and this type.
    pub(super) fn applying<'a>(&self, adjustments: &'a [Adjustment], kind: &str) -> Vec<&'a Adjustment> {
        let applies = |adjustment: &&Adjustment| {
            adjustment.types.iter().any(|name| name == kind)
                && adjustment.version.as_ref().is_none_or(|range| range.contains(&self.version))
        };
        adjustments.iter().filter(applies).collect()
    }
}

/// A source without the default registry of either engine. Sources ignore case, and `helm` is `hashicorp/helm`.
pub fn bare_source(source: &str) -> String {
    let source = source.to_lowercase().replace("registry.terraform.io/", "").replace("registry.opentofu.org/", "");
    if source.contains('/') { source } else { format!("hashicorp/{source}") }
}
