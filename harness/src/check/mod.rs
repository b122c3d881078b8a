//! The judgements, as pure functions over plans, diagnostics and objects.

pub mod blame;
mod finding;
pub mod known_bugs;
pub mod leftovers;
pub mod live;
pub mod matching;
pub mod plans;
pub mod why;

pub use finding::{Failure, Finding};
