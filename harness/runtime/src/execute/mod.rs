//! Carries out a [`tfconform_format::program::Program`], and writes what happened into a [`tfconform_judge::trace::Trace`].
//!
//! It gives no verdict. After each step, and between the checks of one, it asks the judge whether to go on.

mod annotations;
mod checkout;
mod context;
mod copier;
mod driver;
mod dry_runs;
mod evidence;
mod execution;
mod inquiry;
mod inventory;
mod journal;
mod leftovers;
mod modules;
mod operations;
mod ownership;
mod present;
mod readiness;
mod rehearsal;
mod sensitive;
mod settling;
mod steps;
mod twin;
mod unready;
mod values;
mod waiting;

pub use context::Job;
pub use copier::Copier;
pub use journal::Journal;
pub use steps::execute;
