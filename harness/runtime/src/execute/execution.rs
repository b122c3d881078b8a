//! What changes as a run goes on. Only the step loop sees all of it: an operation gets the parts that it needs.

use tfconform_format::program::Configuration;
use tfconform_judge::{
    engine::Plan,
    trace::{Obstacle, Trace},
};

use super::{driver::Driver, evidence::Examiner, inventory::Inventory, rehearsal::Observer};

/// An operation ends early only for an obstacle. What a provider does wrong goes into the trace.
pub type StepResult<T = ()> = Result<T, Obstacle>;

pub struct Execution<'a, 's> {
    pub driver: Driver<'a, 's>,
    pub configurations: Configurations,
    pub inventory: Inventory,
    pub examiner: Examiner,
    pub observer: Observer,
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
