//! A run, and each of its steps.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tfconform_base::Error;
use tfconform_format::{
    module::Declarations,
    program::{Expected, Stop},
    scenario::Check,
};

use super::{Discrepancy, DryRun, Exchange, ManifestWrite, Objects, Observation, Rehearsed, Twins};
use crate::engine::{Plan, Reply};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    pub namespace: String,
    /// The run's own.
    pub folder: String,
    /// The advisory checks that fail this run.
    pub counted_checks: Vec<Check>,
    #[serde(default)]
    pub stop: Stop,
    /// Each check and message of the known bugs that are only a note in this run.
    #[serde(default)]
    pub everywhere: Vec<(Check, String)>,
    /// Up to the one that stopped the run.
    pub steps: Vec<StepTrace>,
    /// Each text and number in these must stay out of all that is shown.
    pub sensitive: Vec<serde_json::Value>,
}

impl Trace {
    /// The step under way.
    pub fn current(&mut self) -> &mut StepTrace {
        self.steps.last_mut().expect("a step has begun")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    /// From 1. `None` is the final destroy.
    pub number: Option<usize>,
    /// Empty for a step that the transcript leaves out.
    pub title: String,
    /// The titles of its `meanwhile` steps.
    pub meanwhile: Vec<String>,
    pub kind: StepKind,
    /// With addresses in place of manifests' names.
    pub expected: Expected,
    /// First the one that the scenario is about.
    pub providers: Vec<ProviderAtWork>,
    /// The configuration that the engine was given.
    pub files: IndexMap<String, String>,
    /// What [`Self::declarations`] has read of `files`.
    #[serde(skip)]
    pub parsed: OnceLock<Arc<Declarations>>,

    /// The step's own engine commands.
    pub work: Option<Work>,
    /// The plan of an earlier step, which this one applies.
    pub saved_plan: Option<Plan>,
    pub fault_never_fired: bool,
    pub meanwhile_never_ran: bool,
    pub observation: Option<Observation>,

    /// What the checks have looked at, in this order. Each is left out once the step is known to fail.
    pub objects: Option<Objects>,
    /// By address, the attributes of each resource and data source after the step's own commands.
    pub state: IndexMap<String, serde_json::Value>,
    pub unready: Vec<super::Unready>,
    pub dry_runs: Vec<DryRun>,
    pub twins: Option<Twins>,
    pub next_plan: Option<Work>,
    pub discrepancies: Vec<Discrepancy>,
    /// The attributes that the configuration sets, and that `sends` could match to no field.
    pub unmatched: Vec<String>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub rehearsed: Option<Rehearsed>,

    /// Gathered once the step has failed, to explain that.
    pub manifest_writes: Vec<ManifestWrite>,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    #[default]
    Other,
    /// The engine does it with no provider.
    Forget,
    Apply,
    /// A `destroy`, or the apply of a plan to destroy.
    Destroy,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ProviderAtWork {
    /// As `--provider` takes it.
    pub label: String,
    pub source: String,
    /// What the names of its resource types start with.
    pub local_name: String,
    pub is_tested: bool,
    /// Whether it is a published release, and not a binary of the user's.
    pub is_release: bool,
    /// Whether it touches nothing outside the state.
    #[serde(default)]
    pub is_helper: bool,
}

/// A plan, its apply, or both, or another engine command.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub plan: Option<Plan>,
    pub reply: Reply,
    pub exchanges: Vec<Exchange>,
}

/// Something outside the provider that stood in the step's way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// The provider waited for a controller that this cluster lacks.
    NoController(String),
    /// A release that the scenario asks for does not exist, or cannot be handed this state.
    NoRelease(String),
    /// The scenario, the cluster, the machine or the harness is at fault.
    Broken(String),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self::Broken(error.to_string())
    }
}

impl StepTrace {
    /// The plan that the step made or applied.
    pub fn plan(&self) -> Option<&Plan> {
        self.work.as_ref().and_then(|work| work.plan.as_ref()).or(self.saved_plan.as_ref())
    }

    pub fn declarations(&self) -> &Declarations {
        self.parsed.get_or_init(|| Arc::new(Declarations::of(&self.files)))
    }

    pub fn works(&self) -> impl Iterator<Item = &Work> {
        self.work.iter().chain(&self.next_plan)
    }

    pub fn exchanges(&self) -> impl Iterator<Item = &Exchange> {
        self.works().flat_map(|work| &work.exchanges)
    }

    pub fn exchanges_mut(&mut self) -> impl Iterator<Item = &mut Exchange> {
        self.work.iter_mut().chain(&mut self.next_plan).flat_map(|work| &mut work.exchanges)
    }

    /// Whether its own commands ran to their end with no error.
    pub fn succeeded(&self) -> bool {
        self.work.as_ref().is_none_or(|work| !work.reply.failed()) && self.obstacles.is_empty()
    }

    /// Whether all that went wrong in it, if anything, was in the apply of single resources.
    pub fn lets_batch_go_on(&self) -> bool {
        let is_contained = |work: &Work| {
            let reply = &work.reply;
            let is_orderly = reply.provider_end.is_none() && reply.timed_out.is_none();
            !reply.failed()
                || (is_orderly && work.plan.is_some() && reply.errors.iter().all(|error| error.address.is_some()))
        };
        self.obstacles.is_empty() && self.works().all(is_contained)
    }

    pub fn is_tested(&self) -> bool {
        self.providers.first().is_some_and(|provider| provider.is_tested)
    }
}
