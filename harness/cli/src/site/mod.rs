//! The static website of known bugs. Its inputs are a sweep's stored results and the suite's snapshots. Its output is
//! `index.html`, which looks bugs up by release, by upgrade and by error message, and one page for each bug.

mod bug_page;
mod home_page;
mod symptom;
mod transcripts;
mod write;

pub use write::write;
