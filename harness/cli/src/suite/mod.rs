//! Scenario files on disk: finding them, choosing among them, and reading those that are valid.

mod load;
mod select;

pub use load::from_text;
pub use select::Suite;
