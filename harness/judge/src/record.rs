//! The JSON report. These types are a stored format: add optional fields, and never rename or remove one.

use std::fmt;

use parse_display::Display;
use serde::{Deserialize, Serialize};
use serde_with::{rust::double_option, skip_serializing_none};
use tfconform_base::{Exit, version::Version};
use tfconform_format::scenario::{Check, EngineName};

pub const FORMAT: u32 = 1;
/// Starts the note that says where a provider crashed.
pub const CRASH_NOTE: &str = "the provider crashed in ";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// Whether `--strict` was given.
    #[serde(default)]
    pub strict: bool,
    /// Whether a signal ended the run before every cell had a result.
    #[serde(default)]
    pub interrupted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In a merged report: the shards that it lacks, such as `2/3`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// In the order of the matrix.
    pub results: Vec<Record>,
}

/// Which part of a matrix a report holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1. It holds the cells whose position in the matrix, from 0, leaves `index - 1` when divided by `count`.
    pub index: usize,
    pub count: usize,
    /// The number of cells in the whole matrix.
    pub cells: usize,
    /// Equal for the shards of one matrix.
    pub matrix: String,
}

/// The result of one cell: a scenario on one provider, engine and Kubernetes version.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub scenario: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub links: Vec<String>,
    /// For `known-bug`: what its entry says to do meanwhile.
    pub workaround: Option<String>,
    pub provider: ProviderRecord,
    pub engine: EngineRecord,
    /// The server's version, or the one asked for if no server started.
    pub kubernetes: String,
    pub cluster: String,
    #[serde(default)]
    pub controllers: bool,
    pub verdict: Verdict,
    pub snapshot: SnapshotStatus,
    pub seconds: f64,
    /// For `fail` and `known-bug`: the step's number from 1, or null for the final destroy.
    #[serde(default, deserialize_with = "double_option::deserialize")]
    pub step: Option<Option<usize>>,
    pub check: Option<Check>,
    /// What failed or, for `unsupported` and `error`, why.
    pub message: Option<String>,
    /// The errors, field paths and addresses in `message`, without our own wording: what a known bug can match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    #[serde(default)]
    pub transcript: String,
    /// A unified diff from the snapshot to the transcript.
    pub diff: Option<String>,
    /// What makes this result count against the run, besides its verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<Concern>,
    /// Remarks for a person, which count for nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The command that runs this cell alone.
    #[serde(default)]
    pub repeat: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProviderRecord {
    pub source: String,
    /// Null for a binary given by path, unless `--provider-version` names it.
    pub version: Option<Version>,
    /// Empty if the binary could not be fetched.
    pub sha256: String,
    /// For a binary given by path: the path, as typed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl fmt::Display for ProviderRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, &self.version) {
            (None, Some(version)) => write!(f, "{} {version}", self.source),
            (path, _) => write!(f, "{} {}", self.source, path.as_deref().unwrap_or("dev")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
#[display("{name} {version}")]
pub struct EngineRecord {
    pub name: EngineName,
    pub version: Version,
}

/// From the least to the most pressing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize)]
#[display(style = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    KnownBug,
    Unsupported,
    Fixed,
    Fail,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotStatus {
    Match,
    None,
    Differs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    #[display("the outcome varies")]
    Varies,
    #[display("snapshot differs")]
    SnapshotDiffers,
    #[display("snapshot differs")]
    DevSnapshotDiffers,
    #[display("no snapshot")]
    SnapshotMissing,
    #[display("not explained by `requires`")]
    UnexplainedUnsupported,
    #[display("failed once, then passed")]
    Unconfirmed,
    /// A check could not be made for some object. A note names it.
    #[display("not everything was checked")]
    Unchecked,
}

impl Concern {
    pub fn counts(self, strict: bool) -> bool {
        strict || matches!(self, Self::Varies | Self::SnapshotDiffers)
    }
}

impl Record {
    /// The exit code that this result alone would give.
    pub fn exit(&self, strict: bool) -> Exit {
        match self.verdict {
            Verdict::Error => Exit::Error,
            Verdict::Fail => Exit::Findings,
            Verdict::Fixed if strict => Exit::Findings,
            _ if self.concerns.iter().any(|concern| concern.counts(strict)) => Exit::Findings,
            _ => Exit::Clean,
        }
    }
}

impl Report {
    /// The report of a whole run that came to its end.
    pub fn new(results: Vec<Record>) -> Self {
        Self { format: FORMAT, strict: false, interrupted: false, shard: None, missing: Vec::new(), results }
    }

    /// Whether nothing was judged. One shard cannot tell.
    pub fn all_unsupported(&self) -> bool {
        self.shard.is_none()
            && self.missing.is_empty()
            && !self.interrupted
            && self.results.iter().all(|record| record.verdict == Verdict::Unsupported)
    }

    pub fn exit(&self) -> Exit {
        let unjudged = self.all_unsupported() || !self.missing.is_empty();
        let whole = [(self.interrupted, Exit::Interrupted), (unjudged, Exit::Usage)];
        let whole = whole.into_iter().filter_map(|(applies, exit)| applies.then_some(exit));
        self.results.iter().map(|record| record.exit(self.strict)).chain(whole).max().unwrap_or(Exit::Clean)
    }
}
