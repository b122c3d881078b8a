//! How a run ended, and what it left.

use std::path::PathBuf;

use tfconform_base::version::Version;
use tfconform_judge::{
    judge::{Ending, Failure, Known},
    record::Verdict,
};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub ending: Ending,
    pub transcript: String,
    /// What the advisory checks found, and what could not be checked.
    pub notes: Vec<String>,
    pub has_unchecked: bool,
    /// Of the provider under test. Empty if it could not be fetched.
    pub sha256: String,
    /// `None` if no cluster was reached.
    pub kubernetes: Option<Version>,
    pub controllers: bool,
    pub seconds: f64,
    /// A failure that a second run did not repeat.
    pub unconfirmed: Option<Failure>,
    /// The folders of `--keep` and `--trace`.
    pub kept: Option<PathBuf>,
    pub trace_folder: Option<PathBuf>,
    pub known: Known,
    /// The engine could not load a published release.
    pub(super) is_unloadable: bool,
}

impl Outcome {
    pub fn failure(&self) -> Option<&Failure> {
        if let Ending::Failed(failure) = &self.ending { Some(failure) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        self.ending.verdict(self.known)
    }
}
