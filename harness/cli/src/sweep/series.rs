//! What one scenario did on the releases of one provider, under one engine.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tfconform_base::{terminal, version::Version};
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

pub struct Series {
    pub scenario: Arc<Scenario>,
    pub provider: Arc<Profile>,
    pub engine: EngineName,
    /// Of the scenario, and of the flags, that the results were measured with. The flags are not always known.
    pub digest: String,
    pub flags: Option<String>,
    pub releases: Releases,
    /// Results from before the scenario or the flags changed. Their releases are pending, unless they were run again.
    pub earlier: BTreeMap<Version, Measurement>,
}

/// The step, the check, and for each entry of `known_bugs` whether it describes the failure. An error's wording
/// changes over the years, so it counts only where it tells known bugs apart.
pub type FailureKind = (Option<usize>, Check, Vec<bool>);

impl Series {
    pub fn new(scenario: &Arc<Scenario>, provider: Arc<Profile>, engine: EngineName, digest: String) -> Self {
        let (releases, earlier) = (Releases::new(), BTreeMap::new());
        Self { scenario: scenario.clone(), provider, engine, digest, flags: None, releases, earlier }
    }

    pub fn measured(&self) -> impl Iterator<Item = (&Version, &Measurement)> {
        self.releases.iter().filter_map(|(release, measurement)| Some((release, measurement.as_ref()?)))
    }

    /// What was measured and, for other releases, the earlier results if they still seem true: at least one release was
    /// judged again, and none has changed its result.
    pub fn likely(&self) -> impl Iterator<Item = (&Version, &Measurement)> {
        let again = || self.measured().filter_map(|(release, now)| Some((now, self.earlier.get(release)?)));
        let is_borne_out = again().any(|(now, _)| now.seen != Observed::Unsupported)
            && again().all(|(now, before)| self.seen(now) == self.seen(before));
        self.releases.iter().filter_map(move |(release, now)| {
            Some((release, now.as_ref().or(self.earlier.get(release).filter(|_| is_borne_out))?))
        })
    }

    pub fn pending(&self) -> usize {
        self.releases.len() - self.measured().count()
    }

    pub fn seen(&self, Measurement { seen, .. }: &Measurement) -> Seen<FailureKind> {
        let entries = self.scenario.known_bugs.iter().map(|bug| seen.shows(bug, &self.scenario));
        match seen {
            Observed::Pass => Seen::Pass,
            Observed::Unsupported => Seen::Skip,
            Observed::Fail { step, check, .. } => Seen::Fail((*step, *check, entries.collect())),
        }
    }

    /// Whether an entry speaks of this provider and engine, whatever its range.
    pub fn is_subject_of(&self, bug: &KnownBug) -> bool {
        self.provider.is(&bug.provider) && bug.engine.is_none_or(|engine| engine == self.engine)
    }

    pub fn verdict(&self, version: &Version, found: &Measurement) -> Verdict {
        let Measurement { seen, engine_version, kubernetes, .. } = found;
        let (provider, engine) = (&self.provider, self.engine);
        seen.verdict(&self.scenario, Conditions { provider, version, engine, engine_version, kubernetes })
    }

    /// Makes outdated results the earlier ones, and tells the user `why`.
    pub fn set_aside(&mut self, why: &str, is_outdated: impl Fn(&Measurement) -> bool) {
        let all = self.releases.iter_mut();
        let outdated = all.filter_map(|(release, it)| Some((release.clone(), it.take_if(|it| is_outdated(it))?)));
        let outdated: BTreeMap<_, _> = outdated.collect();
        // What a newer run has contradicted must not come back when that run is outdated in its turn.
        if outdated.iter().any(|(release, now)| self.earlier.get(release).is_some_and(|old| old.seen != now.seen)) {
            self.earlier.clear();
        }
        if !outdated.is_empty() {
            terminal::remark(format_args!("{} {why}, so it is pending again", self.scenario.id));
        }
        self.earlier.extend(outdated);
    }
}

/// Whether the scenario's `requires` lets it run on this release.
pub fn admits(scenario: &Scenario, release: &Version) -> bool {
    scenario.requires.version.as_ref().is_none_or(|ranges| ranges.includes(release))
}
