//! The static website of known bugs. Its inputs are a sweep's stored results and the suite's snapshots. Its output is
//! `index.html`, which looks bugs up by release, by upgrade and by error message, and a page for each scenario that fails.

mod bug_page;
mod effect;
mod home_page;
mod recipe;
mod symptom;
mod transcripts;
mod upstream;
mod write;

pub use write::write;
