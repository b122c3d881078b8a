//! What one scenario did on the releases of one provider, under one engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tfconform_base::version::Version;
use tfconform_format::{
    provider::Profile,
    scenario::{Check, EngineName, KnownBug, Scenario},
};
use tfconform_judge::judge::{Measurement, Observed, known_bugs::Conditions};

use crate::{flips::Seen, report::Verdict};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub scenario: String,
    pub provider: String,
    pub engine: EngineName,
}

/// Each release that is to be run, with its measurement once it has been.
pub type Releases = BTreeMap<Version, Option<Measurement>>;

#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub scenario: &'a Scenario,
    pub provider: &'a Profile,
    pub engine: EngineName,
    pub releases: &'a Releases,
    /// Results from before the scenario or the flags changed. Their releases are pending, unless they were run again.
    pub earlier: &'a BTreeMap<Version, Measurement>,
}

/// The step, the check, and for each entry of `known_bugs` whether it describes the failure. An error's wording
/// changes over the years, so it counts only where it tells known bugs apart.
pub type FailureKind = (Option<usize>, Check, Vec<bool>);

impl<'a> Series<'a> {
    pub fn measured(self) -> impl Iterator<Item = (&'a Version, &'a Measurement)> {
        self.releases.iter().filter_map(|(release, measurement)| Some((release, measurement.as_ref()?)))
    }

    /// What was measured and, for other releases, the earlier results if they still seem true: at least one release was
    /// judged again, and none has changed its result.
    pub fn likely(self) -> impl Iterator<Item = (&'a Version, &'a Measurement)> {
        let again = || self.measured().filter_map(|(release, now)| Some((now, self.earlier.get(release)?)));
        let is_borne_out = again().any(|(now, _)| now.seen != Observed::Unsupported)
            && again().all(|(now, before)| self.seen(now) == self.seen(before));
        self.releases.iter().filter_map(move |(release, now)| {
            Some((release, now.as_ref().or(self.earlier.get(release).filter(|_| is_borne_out))?))
        })
    }

    pub fn pending(self) -> usize {
        self.releases.len() - self.measured().count()
    }

    pub fn seen(self, Measurement { seen, .. }: &Measurement) -> Seen<FailureKind> {
        let entries = self.scenario.known_bugs.iter().map(|bug| seen.shows(bug, self.scenario));
        match seen {
            Observed::Pass => Seen::Pass,
            Observed::Unsupported => Seen::Skip,
            Observed::Fail { step, check, .. } => Seen::Fail((*step, *check, entries.collect())),
        }
    }

    /// Whether an entry speaks of this provider and engine, whatever its range.
    pub fn is_subject_of(self, bug: &KnownBug) -> bool {
        self.provider.is(&bug.provider) && bug.engine.is_none_or(|engine| engine == self.engine)
    }

    pub fn verdict(
        self,
        version: &Version,
        Measurement { seen, engine_version, kubernetes, .. }: &Measurement,
    ) -> Verdict {
        let Self { scenario, provider, engine, .. } = self;
        seen.verdict(scenario, Conditions { provider, version, engine, engine_version, kubernetes })
    }
}
