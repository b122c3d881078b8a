//! A bug is a scenario that fails on some releases of one provider. Over the releases it may fail in several ways,
//! such as first with a replacement and later with an error. Each way is a symptom.

use std::collections::{BTreeMap, BTreeSet};

use tfconform_base::version::Version;
use tfconform_format::scenario::{Check, EngineName, KnownBug, Scenario};
use tfconform_judge::judge::{Measurement, Observed};

use super::{resources, series::Series, timeline::Timeline};

pub struct Bug<'a> {
    pub scenario: &'a Scenario,
    /// The provider's resource types that the scenario uses.
    pub resources: BTreeSet<String>,
    /// Under any engine.
    pub timeline: Timeline<'a>,
    pub by_engine: Vec<(EngineName, Timeline<'a>)>,
    /// At least one. That of the newest failing release is first.
    pub symptoms: Vec<Symptom<'a>>,
}

pub struct Symptom<'a> {
    /// `None` if no entry of `known_bugs` describes this failure.
    pub known_bug: Option<&'a KnownBug>,
    /// From 1. `None` is the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    /// At least one. The newest release is first.
    pub runs: Vec<FailedRun<'a>>,
    /// A release fails here only if it has this symptom.
    pub timeline: Timeline<'a>,
}

pub struct FailedRun<'a> {
    pub release: &'a Version,
    pub engine: EngineName,
    pub measurement: &'a Measurement,
    /// The errors, field paths and addresses that the failure named.
    pub evidence: &'a [String],
}

/// Failures with the same entry of `known_bugs`, step and check are one symptom.
type SymptomKey = (Option<usize>, Option<usize>, Check);

impl<'a> Bug<'a> {
    /// `all` are the series of one scenario on one provider. `None` if no run of them failed.
    pub fn of(all: &[Series<'a>], releases: &[&'a Version]) -> Option<Self> {
        let Series { scenario, provider, .. } = *all.first()?;
        let mut failures: BTreeMap<SymptomKey, Vec<FailedRun>> = BTreeMap::new();
        for series in all {
            for (release, measurement) in series.likely() {
                if let outcome @ Observed::Fail { evidence, .. } = &measurement.seen
                    && let Some(key) = symptom_key(*series, outcome)
                {
                    failures.entry(key).or_default().push(FailedRun {
                        release,
                        engine: series.engine,
                        measurement,
                        evidence,
                    });
                }
            }
        }
        let mut symptoms = Vec::new();
        for (key @ (entry, step, check), mut runs) in failures {
            runs.sort_by(|a, b| b.release.cmp(a.release));
            let timeline = Timeline::of(all, releases, |series, outcome| symptom_key(series, outcome) == Some(key));
            symptoms.push(Symptom {
                known_bug: entry.map(|index| &scenario.known_bugs[index]),
                step,
                check,
                runs,
                timeline,
            });
        }
        symptoms.sort_by(|a, b| b.runs[0].release.cmp(a.runs[0].release));
        (!symptoms.is_empty()).then(|| Self {
            scenario,
            resources: resources::used_by(scenario, provider),
            timeline: any_failure(all, releases),
            by_engine: all.iter().map(|series| (series.engine, any_failure(&[*series], releases))).collect(),
            symptoms,
        })
    }

    /// Whether and where it is fixed, as a sentence.
    pub fn outlook(&self) -> String {
        self.timeline.outlook_after(self.symptoms[0].runs[0].release)
    }

    /// The engine that it needs, if another engine was run and never failed.
    pub fn only_engine(&self) -> Option<EngineName> {
        let failing: Vec<_> = self.by_engine.iter().filter(|(_, timeline)| timeline.last_failure().is_some()).collect();
        let [(engine, timeline)] = failing[..] else { return None };
        let passes_elsewhere = |release: &Version| self.by_engine.iter().any(|(_, other)| other.at(release).passes());
        timeline.0.iter().any(|(release, status)| status.fails() && passes_elsewhere(release)).then_some(*engine)
    }
}

pub fn any_failure<'a>(all: &[Series<'a>], releases: &[&'a Version]) -> Timeline<'a> {
    Timeline::of(all, releases, |_, outcome| matches!(outcome, Observed::Fail { .. }))
}

fn symptom_key(series: Series, outcome: &Observed) -> Option<SymptomKey> {
    let Observed::Fail { step, check, .. } = outcome else { return None };
    let describes = |bug: &KnownBug| series.is_subject_of(bug) && outcome.shows(bug, series.scenario);
    Some((series.scenario.known_bugs.iter().position(describes), *step, *check))
}
