//! From the trace of a rehearsal to its answer.
//!
//! Each of `plans`, `objects`, `exports`, `errors` and `coverage` reads the [`Evidence`](evidence::Evidence), and adds
//! risks, points to review and notes. `assess` weighs them. `run` and `bisect` get the same answer, as findings.

mod answer;
mod assess;
mod coverage;
mod errors;
mod evidence;
mod exports;
mod objects;
mod plans;
#[cfg(test)]
mod tests;

pub use answer::*;
pub use assess::{assess, findings, is_due};
