//! The top level of a scenario file.

use std::{path::PathBuf, sync::Arc};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Check, Crd, KnownBug, Requires, Step, Upgrade, User};

/// The provider that `hcl` and bare versions refer to, unless something names another.
pub const DEFAULT_PROVIDER: &str = "hashicorp/kubernetes";

/// A sequence of steps, and what a correct provider does in it.
#[serde_with::apply(Vec => #[serde(default)], IndexMap => #[serde(default)])]
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(skip)]
    pub id: String,
    /// The file, as messages name it.
    #[serde(skip)]
    pub path: PathBuf,
    /// Whether the file is one of the suite's, so that its id selects it.
    #[serde(skip)]
    pub in_suite: bool,
    /// What each CRD path in the scenario holds.
    #[serde(skip)]
    pub crd_files: IndexMap<String, Arc<[Crd]>>,
    /// The file as data.
    #[serde(skip)]
    pub document: Arc<Value>,

    /// The version of this format. 1 is implied.
    #[serde(default, rename = "format")]
    pub _format: Option<u32>,
    /// What a correct provider does, in a sentence.
    pub description: String,
    /// Bug reports and other background.
    pub links: Vec<String>,
    /// Words for `--tag`.
    pub tags: Vec<String>,
    /// CRD files to install first: under the suite's `crds/`, or beside the scenario if they start with `./` or `../`.
    pub crds: Vec<String>,
    /// The field manager for all manifests.
    pub field_manager: Option<FieldManager>,
    /// Fields of the manifests that the server or a controller may change, such as `spec.replicas`.
    pub computed_fields: Option<Vec<String>>,
    /// Kubernetes objects by name, which the provider's profile renders as resources.
    pub manifests: IndexMap<String, Value>,
    /// Terraform text. `var.namespace` is declared and the provider is configured.
    pub hcl: Option<String>,
    /// Path to text, written beside the configuration.
    pub files: IndexMap<String, String>,
    /// Charts to serve at `var.chart_repository` and `var.oci_repository`: folders in `files`, or beside this file.
    pub charts: Vec<String>,
    /// The RBAC rights that the providers have. Without it they have all.
    pub user: Option<User>,
    /// A folder of Terraform, from this file. A safe copy of it runs, alone or beside `hcl` and `manifests`.
    pub module: Option<PathBuf>,
    /// Values for the module's variables.
    pub variables: IndexMap<String, Value>,
    /// Files of such values, from this file.
    pub var_files: Option<Vec<PathBuf>>,
    /// By address: what a resource, data source or module of a foreign provider gives to the rest.
    pub stand_ins: IndexMap<String, Value>,
    /// Files of objects that the cluster has before the first step, as `kubectl get -o yaml` prints them.
    pub objects: Vec<PathBuf>,
    /// By source: the releases of the providers that are not under test.
    pub providers: IndexMap<String, String>,
    /// HCL for the body of the provider block.
    pub provider_config: Option<String>,
    #[serde(default)]
    pub requires: Requires,
    /// How today's providers fail this scenario.
    pub known_bugs: Vec<KnownBug>,
    /// Checks that do not apply to this scenario.
    pub skip_checks: Vec<Check>,
    /// Advisory checks that fail this scenario: `clears`, `repairs`, `secrets` or `extras`.
    pub checks: Vec<Check>,
    /// `false` where the bug is a race, so that no transcript could be stable.
    #[serde(default = "yes")]
    pub snapshot: bool,
    /// Makes it a rehearsal of the module, in place of `steps`.
    pub upgrade: Option<Upgrade>,
    pub steps: Vec<Step>,
}

pub(super) fn yes() -> bool {
    true
}

/// How the provider applies manifests.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldManager {
    /// The provider's own default, if none is given.
    pub name: Option<String>,
    /// Whether to take over fields that another manager owns.
    #[serde(default)]
    pub force: bool,
}

impl Scenario {
    /// The source of the one provider that can run this scenario, if not all can.
    pub fn required_provider(&self) -> Option<&str> {
        let configures_hcl =
            |step: &Step| matches!(step, Step::Configure(change) if matches!(change.hcl, Some(Some(_))));
        let has_hcl = self.hcl.is_some() || self.steps.iter().any(configures_hcl);
        self.requires.provider.as_deref().or(has_hcl.then_some(DEFAULT_PROVIDER))
    }

    pub fn has_charts(&self) -> bool {
        let sets_charts = |step: &Step| matches!(step, Step::Configure(change) if change.charts.is_some());
        !self.charts.is_empty() || self.steps.iter().any(sets_charts)
    }

    pub fn has_webhook(&self) -> bool {
        self.all_steps().any(|step| matches!(step, Step::Webhook(_)))
    }

    /// Those under `meanwhile` too.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(|step| std::iter::once(step).chain(step.meanwhile()))
    }

    /// The CRDs that these paths of the scenario hold.
    pub fn crds_at<'a>(&'a self, paths: &'a [String]) -> impl Iterator<Item = &'a Crd> {
        paths.iter().filter_map(|path| self.crd_files.get(path)).flat_map(|crds| crds.iter())
    }
}
