//! Runs cells: shares clusters, binaries and job slots among them, and repeats a run whose result needs confirming.

mod attempt;
mod cell;
mod lanes;
mod outcome;
mod pool;
mod rehearsal;
pub mod requirements;
mod slots;
pub mod trace_folder;

pub use cell::Cell;
pub use outcome::Outcome;
pub use pool::{Options, Runner};
pub use slots::Slots;
