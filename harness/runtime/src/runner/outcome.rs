//! How a run ended, and the verdict that follows from it.

use std::path::PathBuf;

use tfconform_base::version::Version;
use tfconform_judge::{
    judge::{Ending, Failure},
    record::Verdict,
    trace::Trace,
};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub ending: Ending,
    pub transcript: String,
    /// What the advisory checks found, and what could not be checked.
    pub notes: Vec<String>,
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
    /// Whether a `known_bugs` entry applies to the run, and whether the entries excuse its failure.
    pub(super) expects_bug: bool,
    pub(super) is_known_bug: bool,
    /// The engine could not load a published release.
    pub(super) is_unloadable: bool,
    /// Only for a batch.
    pub(super) trace: Option<Trace>,
}

impl Outcome {
    pub fn failure(&self) -> Option<&Failure> {
        if let Ending::Failed(failure) = &self.ending { Some(failure) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.ending {
            Ending::Passed if self.expects_bug => Verdict::Fixed,
            Ending::Passed => Verdict::Pass,
            Ending::Failed(_) if self.is_known_bug => Verdict::KnownBug,
            Ending::Failed(_) => Verdict::Fail,
            Ending::Unsupported { .. } => Verdict::Unsupported,
            Ending::Error(_) => Verdict::Error,
        }
    }
}
