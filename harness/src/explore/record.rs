//! The JSON report of `explore`. These types are a stored format: add fields, and never rename or remove one.

use std::path::PathBuf;

use serde::Serialize;

use super::{case::Lifecycle, change::ChangeKind};
use crate::{
    exit::Exit,
    report::{EngineRecord, ProviderRecord, Verdict},
    scenario::Check,
};

#[derive(Debug, Serialize)]
pub struct Report {
    format: u32,
    pub seed: u64,
    pub interrupted: bool,
    /// One for each provider, engine and Kubernetes version that was reached.
    pub settings: Vec<Setting>,
    pub cases: Vec<CaseRecord>,
    pub findings: Vec<FindingRecord>,
}

#[derive(Debug, Serialize)]
pub struct Setting {
    pub provider: ProviderRecord,
    pub engine: EngineRecord,
    pub kubernetes: String,
    /// The manifests that were not explored, each with the reason.
    pub left_out: Vec<String>,
    /// How many drawn cases the server refused to a plain client.
    pub dropped: usize,
    /// The time that the cases took, without shrinking.
    pub seconds: f64,
    /// The messages of failures that a fresh provider did not repeat.
    pub unconfirmed: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct CaseRecord {
    /// A position in `settings`.
    pub setting: usize,
    /// From 1, in its setting.
    pub number: usize,
    pub object: String,
    pub path: Lifecycle,
    pub change: ChangeKind,
    pub at: String,
    /// Whether it goes from the changed object to the manifest.
    pub backwards: bool,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct FindingRecord {
    pub setting: usize,
    pub file: PathBuf,
    pub description: String,
    pub path: Lifecycle,
    /// From 1, or null for the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    pub message: String,
    /// Whether the engine exits 0.
    pub silent: bool,
    /// The numbers of the cases that failed so.
    pub cases: Vec<usize>,
    /// Whether shrinking came to its end, and not to its limit or an interrupt.
    pub shrunk: bool,
    /// Whether it failed with a fresh provider too. False only if the exploration was cut off.
    pub confirmed: bool,
    pub repeat: String,
}

impl Report {
    pub fn new(seed: u64) -> Self {
        Self { format: 1, seed, interrupted: false, settings: Vec::new(), cases: Vec::new(), findings: Vec::new() }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    /// Whether it ran to its end and says nothing about the provider.
    pub fn judged_nothing(&self) -> bool {
        !self.interrupted && self.count(Verdict::Unsupported) == self.cases.len()
    }

    pub fn exit(&self) -> Exit {
        let exits = [
            (!self.findings.is_empty(), Exit::Findings),
            (self.judged_nothing(), Exit::Usage),
            (self.count(Verdict::Error) > 0, Exit::Error),
            (self.interrupted, Exit::Interrupted),
        ];
        exits.into_iter().filter_map(|(applies, exit)| applies.then_some(exit)).max().unwrap_or(Exit::Clean)
    }
}
