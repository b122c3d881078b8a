//! From a [`crate::trace::Trace`] to a verdict, with no side effect.
//!
//! Each check reads one step and gives [`Finding`]s. `blame` says whose fault an error is. `precedence` picks the
//! finding that ends the run, and holds it against the scenario's known bugs.

mod blame;
mod checks;
pub mod fields;
mod finding;
pub mod known_bugs;
mod matching;
mod measurement;
mod precedence;
mod progress;
#[cfg(test)]
mod stored_tests;
mod twin;
mod why;

pub use blame::{Cause, cause, holds, provider_of};
pub use checks::{cut_short, findings, observation_holds};
pub use finding::{Ending, Failure, Fault, Finding, Known, Subject};
pub use measurement::{Measurement, Observed};
pub use precedence::{Judgement, judge};
pub use progress::{after_step, is_decided};
pub use twin::needs_second_twin;
