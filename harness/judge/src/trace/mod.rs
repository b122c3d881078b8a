//! All that happened in a run, as data: commands, plans, diagnostics, requests, objects and dry runs.
//!
//! The executor writes a [`Trace`], and the judge and the transcript read it. It holds no verdict. It can be written
//! as JSON and read again, so the judge is tested with no cluster. Its values are in clear, secrets included.

mod discrepancy;
mod exchange;
mod objects;
mod step;
mod upgrade;

pub use discrepancy::*;
pub use exchange::*;
pub use objects::*;
pub use step::*;
pub use upgrade::*;
