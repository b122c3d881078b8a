//! Holds each object that has a history to its twin: what the same configuration makes from an empty state.
//!
//! `pairs` says which fresh object belongs to which original, `classes` what each field that differs means, and
//! `plans` what the run's plan has that a fresh one has not.

mod classes;
mod findings;
mod pairs;
mod plans;

pub use classes::carries;
pub use findings::{findings, in_need_of_second_twin};
