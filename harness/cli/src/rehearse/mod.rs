//! Answers whether an upgrade is safe for a user's own folder.
//!
//! `conduct` has the executor apply a safe copy of the folder with the old programs, and then with the new. `assess`
//! reads the trace, and gives a [`Rehearsal`]: the answer, the risks and the notes. `render` shows that, and `scenario`
//! writes the same upgrade as a file for `run` and `bisect`.

mod answer;
mod assess;
mod conduct;
mod errors;
mod objects;
mod outline;
mod plans;
pub mod render;
pub mod scenario;

pub use answer::*;
pub use conduct::{Question, conduct};
