//! How a run ended, and the verdict that follows from it.

use std::path::PathBuf;

use super::Cell;
use crate::{
    check::{Failure, known_bugs},
    report::Verdict,
    version::Version,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Passed,
    Failed(Failure),
    Unsupported {
        reason: String,
        /// Whether the scenario's `requires` foresaw it.
        foreseen: bool,
    },
    Error(String),
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub ending: Ending,
    pub transcript: String,
    /// Of the provider under test. Empty if it could not be fetched.
    pub sha256: String,
    /// `None` if no cluster was reached.
    pub kubernetes: Option<Version>,
    pub controllers: bool,
    pub seconds: f64,
    /// A failure with the provider kept running, which a run with fresh ones did not repeat.
    pub unconfirmed: Option<Failure>,
    /// The folder that `--keep` left.
    pub kept: Option<PathBuf>,
    /// The evidence of a failure before redaction, only ever to be matched.
    pub(super) raw_evidence: Vec<String>,
}

impl Outcome {
    pub(super) fn of(ending: Ending) -> Self {
        let (transcript, sha256, raw_evidence) = Default::default();
        Self {
            ending,
            transcript,
            sha256,
            kubernetes: None,
            controllers: false,
            seconds: 0.0,
            unconfirmed: None,
            kept: None,
            raw_evidence,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Ending::Failed(failure) = &self.ending { Some(failure) } else { None }
    }

    /// The ending, held against the `known_bugs` of the cell that it is the outcome of.
    pub fn verdict(&self, cell: &Cell) -> Verdict {
        let version = cell.provider.counts_as();
        let mut bugs = self.kubernetes.iter().flat_map(|kubernetes| {
            let setting = known_bugs::Setting {
                provider: &cell.provider.profile,
                version: &version,
                engine: cell.engine.name(),
                kubernetes,
            };
            known_bugs::applying(&cell.scenario, setting)
        });
        match &self.ending {
            Ending::Passed if bugs.next().is_some() => Verdict::Fixed,
            Ending::Passed => Verdict::Pass,
            Ending::Failed(Failure { step, check, .. }) => {
                let is_known =
                    bugs.any(|bug| known_bugs::describes(bug, &cell.scenario, *step, *check, &self.raw_evidence));
                if is_known { Verdict::KnownBug } else { Verdict::Fail }
            }
            Ending::Unsupported { .. } => Verdict::Unsupported,
            Ending::Error(_) => Verdict::Error,
        }
    }
}
