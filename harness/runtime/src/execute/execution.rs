//! What changes as a run goes on. Each operation takes the parts that it needs.

use tfconform_format::program::Configuration;
use tfconform_judge::{
    engine::Plan,
    judge,
    trace::{Obstacle, Trace},
};

use super::{context::Context, driver::Driver, dry_runs::ManifestHistory, inventory::Inventory, twin::TwinMaker};

/// An operation ends early only for an obstacle. What a provider does wrong goes into the trace.
pub type Outcome<T = ()> = Result<T, Obstacle>;

pub struct Execution<'a, 's> {
    pub context: &'a Context<'a>,
    pub driver: Driver<'a, 's>,
    pub configurations: Configurations,
    pub inventory: Inventory,
    pub manifests: ManifestHistory,
    pub twins: TwinMaker,
    pub trace: Trace,
}

pub struct Configurations {
    pub current: Configuration,
    /// The last that could be planned, and whether a later one could not.
    pub last_planned: Option<Configuration>,
    pub was_refused: bool,
    /// What the last `plan` step made.
    pub saved: Option<PlanFile>,
}

/// A plan in a file, and what it was made from.
pub struct PlanFile {
    pub path: &'static str,
    pub plan: Plan,
    pub configuration: Configuration,
    pub destroys: bool,
}

/// Whether the step under way has its verdict, whatever its remaining checks would find.
pub fn is_decided(trace: &Trace) -> bool {
    !trace.is_batch && judge::findings(trace, trace.steps.len() - 1).iter().any(judge::Finding::is_final)
}
