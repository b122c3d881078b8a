//! What one scenario did on the releases of one provider, under one engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tfconform_base::version::Version;
use tfconform_format::{
    provider::Profile,
    scenario::{Check, EngineName, KnownBug, Scenario},
};
use tfconform_judge::judge::known_bugs::{self, Conditions};

use crate::report::{Record, Verdict};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub scenario: String,
    pub provider: String,
    pub engine: EngineName,
}

/// Each release that is to be run, with its measurement once it has been.
pub type Releases = BTreeMap<Version, Option<Measurement>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether each engine command started the provider anew.
    pub fresh: bool,
    pub engine_version: Version,
    pub kubernetes: Version,
}

/// What happened. Unlike a verdict it does not depend on `known_bugs`, so it stays true when those are edited.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Unsupported,
    Fail { step: Option<usize>, check: Check, evidence: Vec<String> },
}

impl Measurement {
    /// An `error` says nothing about the provider, and so is no measurement.
    pub fn of(record: &Record, fresh: bool) -> Option<Self> {
        let outcome = match record.verdict {
            Verdict::Pass | Verdict::Fixed => Outcome::Pass,
            Verdict::Unsupported => Outcome::Unsupported,
            Verdict::Fail | Verdict::KnownBug => {
                Outcome::Fail { step: record.step?, check: record.check?, evidence: record.evidence.clone() }
            }
            Verdict::Error => return None,
        };
        let (engine_version, kubernetes) = (record.engine.version.clone(), record.kubernetes.parse().ok()?);
        Some(Self { outcome, fresh, engine_version, kubernetes })
    }
}

impl Outcome {
    pub fn shows(&self, bug: &KnownBug, scenario: &Scenario) -> bool {
        matches!(self, Self::Fail { step, check, evidence } if known_bugs::describes(bug, scenario, *step, *check, evidence))
    }

    /// Whether there is no flip between the two. Wording drifts over the years, and counts only where it tells
    /// known bugs apart.
    pub fn is_like(&self, other: &Self, scenario: &Scenario) -> bool {
        match (self, other) {
            (Self::Fail { step, check, .. }, Self::Fail { step: other_step, check: other_check, .. }) => {
                (step, check) == (other_step, other_check)
                    && scenario.known_bugs.iter().all(|bug| self.shows(bug, scenario) == other.shows(bug, scenario))
            }
            _ => self == other,
        }
    }
}

/// A series beside the scenario and the provider that its key names.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub scenario: &'a Scenario,
    pub provider: &'a Profile,
    pub engine: EngineName,
    pub releases: &'a Releases,
}

impl<'a> Series<'a> {
    pub fn measured(self) -> impl Iterator<Item = (&'a Version, &'a Measurement)> {
        self.releases.iter().filter_map(|(release, measurement)| Some((release, measurement.as_ref()?)))
    }

    pub fn pending(self) -> usize {
        self.releases.len() - self.measured().count()
    }

    /// Whether an entry speaks of this provider and engine, whatever its range.
    pub fn is_subject_of(self, bug: &KnownBug) -> bool {
        self.provider.is(&bug.provider) && bug.engine.is_none_or(|engine| engine == self.engine)
    }

    /// The verdict that a run with this outcome would get today, and for a known bug its entry.
    pub fn verdict(self, release: &'a Version, measurement: &'a Measurement) -> (Verdict, Option<&'a KnownBug>) {
        let Measurement { outcome, engine_version, kubernetes, .. } = measurement;
        let conditions =
            Conditions { provider: self.provider, version: release, engine: self.engine, engine_version, kubernetes };
        let mut applying = known_bugs::applying(self.scenario, conditions);
        let bug = applying.find(|bug| *outcome == Outcome::Pass || outcome.shows(bug, self.scenario));
        match (outcome, bug) {
            (Outcome::Unsupported, _) => (Verdict::Unsupported, None),
            (Outcome::Pass, None) => (Verdict::Pass, None),
            (Outcome::Pass, Some(_)) => (Verdict::Fixed, None),
            (Outcome::Fail { .. }, None) => (Verdict::Fail, None),
            (Outcome::Fail { .. }, Some(_)) => (Verdict::KnownBug, bug),
        }
    }
}
