//! From a [`crate::trace::Trace`] to a verdict, with no side effect.
//!
//! Each check reads one step and gives [`Finding`]s. `blame` says what caused an error, and `party` whose doing a
//! fault is. `precedence` picks the finding that ends the run, and holds it against the scenario's known bugs. `batch`
//! rules on each resource of a run by itself, and `baseline` holds those rulings against another release's.
//! `rehearsal` gives the answer to an upgrade.

pub mod baseline;
pub mod batch;
mod blame;
mod checks;
pub mod fields;
mod finding;
pub mod known_bugs;
mod matching;
mod measurement;
mod names;
mod party;
mod precedence;
mod progress;
pub mod rehearsal;
#[cfg(test)]
mod stored_tests;
mod twin;
pub mod values;
mod why;

pub use blame::{Cause, cause, holds};
pub use checks::{cut_short, findings, observation_holds};
pub use finding::{Ending, Failure, Fault, Finding, Known, Subject};
pub use measurement::{Measurement, Observed};
pub use party::{Party, provider_of, provider_of_type};
pub use precedence::{Judgement, judge};
pub use progress::{after_step, is_decided};
pub use twin::in_need_of_second_twin;
