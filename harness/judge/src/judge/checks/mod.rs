//! One file for each check. Each reads one step of a trace.

mod converges;
mod destroys;
mod expectation;
mod in_place;
mod live;
mod secrets;
mod succeeds;
mod table;
mod values;
mod waits;

pub use expectation::observation_holds;
pub use succeeds::{cut_short, stopped_by_cluster};
pub use table::{findings, of_step};
