//! What a sweep stores of a run, and the verdict that such a run gets from today's `known_bugs`.

use serde::{Deserialize, Serialize};
use tfconform_base::version::Version;
use tfconform_format::scenario::{Check, KnownBug, Scenario};

use super::{
    Ending, Failure, Known,
    known_bugs::{self, Conditions},
};
use crate::record::{CRASH_NOTE, Record, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub seen: Observed,
    /// Whether each engine command started the provider anew.
    pub fresh: bool,
    pub engine_version: Version,
    pub kubernetes: Version,
    /// The kind of cluster, unless it was `local`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// For a crash: the function, with its file and line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash_site: Option<String>,
}

/// What happened. Unlike a verdict it does not depend on `known_bugs`, so it stays true when those are edited.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Observed {
    Pass,
    Unsupported,
    Fail { step: Option<usize>, check: Check, evidence: Vec<String> },
}

impl Measurement {
    /// An `error` says nothing about the provider, and so is no measurement.
    pub fn of(record: &Record, fresh: bool) -> Option<Self> {
        let seen = match record.verdict {
            Verdict::Pass | Verdict::Fixed => Observed::Pass,
            Verdict::Unsupported => Observed::Unsupported,
            Verdict::Fail | Verdict::KnownBug => {
                Observed::Fail { step: record.step?, check: record.check?, evidence: record.evidence.clone() }
            }
            Verdict::Error => return None,
        };
        let (engine_version, kubernetes) = (record.engine.version.clone(), record.kubernetes.parse().ok()?);
        let cluster = (record.cluster != "local").then(|| record.cluster.clone());
        let crash_site = record.notes.iter().find_map(|note| note.strip_prefix(CRASH_NOTE)).map(str::to_owned);
        Some(Self { seen, fresh, engine_version, kubernetes, cluster, crash_site })
    }
}

impl Observed {
    pub fn shows(&self, bug: &KnownBug, scenario: &Scenario) -> bool {
        matches!(self, Self::Fail { step, check, evidence } if known_bugs::describes(bug, scenario, *step, *check, evidence))
    }

    pub fn verdict(&self, scenario: &Scenario, conditions: Conditions) -> Verdict {
        let bugs: Vec<_> = known_bugs::applying(scenario, conditions).collect();
        let known = match bugs.iter().any(|bug| self.shows(bug, scenario)) {
            true => Known::Seen,
            false if bugs.is_empty() => Known::NoBug,
            false => Known::Missed,
        };
        let ending = match self.clone() {
            Self::Pass => Ending::Passed,
            Self::Unsupported => Ending::Unsupported { reason: String::new(), foreseen: true },
            Self::Fail { step, check, evidence } => {
                Ending::Failed(Failure { step, check, message: String::new(), evidence })
            }
        };
        ending.verdict(known)
    }
}
