//! What one scenario did on the releases of one provider. It may fail in several ways, such as first with a
//! replacement and later with an error. Each way is a symptom.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use itertools::Itertools;
use tfconform_base::version::Version;
use tfconform_format::{
    provider::Profile,
    scenario::{Check, EngineName, KnownBug, Scenario},
};
use tfconform_judge::judge::{Measurement, Observed};

use super::{
    axis::Axis,
    resources,
    series::Series,
    timeline::{Status, Timeline},
};
use crate::report::Verdict;

pub struct ScenarioResults<'a> {
    pub scenario: &'a Scenario,
    pub provider: &'a Profile,
    /// The provider's resource types that the scenario uses.
    pub resources: BTreeSet<String>,
    /// Under any engine.
    pub timeline: Timeline<'a>,
    pub by_engine: Vec<(EngineName, Timeline<'a>)>,
    /// That of the newest failing release is first.
    pub symptoms: Vec<Symptom<'a>>,
    /// The runs that passed, the newest release first.
    pub passes: Vec<StoredRun<'a>>,
}

pub struct Symptom<'a> {
    /// `None` if no entry of `known_bugs` describes this failure.
    pub known_bug: Option<&'a KnownBug>,
    /// Its upstream reports.
    pub links: &'a [String],
    /// From 1. `None` is the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    /// At least one. The newest release is first.
    pub runs: Vec<StoredRun<'a>>,
    /// A release fails here only if it has this symptom.
    pub timeline: Timeline<'a>,
}

pub struct StoredRun<'a> {
    pub release: &'a Version,
    pub engine: EngineName,
    pub measurement: &'a Measurement,
    pub verdict: Verdict,
}

/// Failures with the same entry of `known_bugs`, step and check are one symptom.
type SymptomKey = (Option<usize>, Option<usize>, Check);

impl<'a> StoredRun<'a> {
    /// The errors, field paths and addresses that its failure named.
    pub fn evidence(&self) -> &'a [String] {
        if let Observed::Fail { evidence, .. } = &self.measurement.seen { evidence } else { &[] }
    }
}

impl<'a> ScenarioResults<'a> {
    /// `all` are the series of one scenario on one provider. There is at least one.
    pub(super) fn of(all: &[&'a Series], axis: &Axis<'a>) -> Self {
        let (scenario, provider) = (&*all[0].scenario, &*all[0].provider);
        let (mut failures, mut passes) = (BTreeMap::<SymptomKey, Vec<StoredRun>>::new(), Vec::new());
        let runs = all.iter().flat_map(|series| series.likely().map(move |run| (*series, run)));
        for (series, (release, measurement)) in runs.sorted_by_key(|(_, (release, _))| Reverse(*release)) {
            let verdict = series.verdict(release, measurement);
            let run = StoredRun { release, engine: series.engine, measurement, verdict };
            match symptom_key(series, &measurement.seen) {
                Some(key) => failures.entry(key).or_default().push(run),
                None => passes.extend((measurement.seen == Observed::Pass).then_some(run)),
            }
        }
        let symptom = |(key @ (entry, step, check), runs): (SymptomKey, _)| {
            let known_bug = entry.map(|index| &scenario.known_bugs[index]);
            let last_step = |step: Option<usize>| step.unwrap_or(usize::MAX);
            let timeline = Timeline::of(all, axis, |series, seen| match symptom_key(series, seen) {
                Some(other) if other == key => Status::Fails,
                Some((_, other, _)) if last_step(other) <= last_step(step) => Status::Hidden,
                _ => Status::Passes,
            });
            let links = known_bug.map_or(&scenario.links[..], |bug| scenario.links_of(bug));
            Symptom { known_bug, links, step, check, runs, timeline }
        };
        let mut symptoms: Vec<Symptom> = failures.into_iter().map(symptom).collect();
        symptoms.sort_by_key(|symptom| Reverse(symptom.runs[0].release));
        let any_failure = |all: &[&'a Series]| Timeline::of(all, axis, |_, _| Status::Fails);
        let by_engine = all.iter().map(|series| (series.engine, any_failure(&[*series]))).collect();
        let resources = resources::used_by(scenario, provider);
        Self { scenario, provider, resources, timeline: any_failure(all), by_engine, symptoms, passes }
    }

    /// The engine that a failure needs, if another engine was run and never failed.
    pub fn only_engine(&self) -> Option<EngineName> {
        let failing: Vec<_> = self.by_engine.iter().filter(|(_, timeline)| timeline.last_failure().is_some()).collect();
        let [(engine, timeline)] = failing[..] else { return None };
        let passes_elsewhere = |release: &Version| self.by_engine.iter().any(|(_, other)| other.at(release).passes());
        timeline.0.iter().any(|(release, status)| status.fails() && passes_elsewhere(release)).then_some(*engine)
    }
}

fn symptom_key(series: &Series, seen: &Observed) -> Option<SymptomKey> {
    let Observed::Fail { step, check, .. } = seen else { return None };
    let describes = |bug: &KnownBug| series.is_subject_of(bug) && seen.shows(bug, &series.scenario);
    Some((series.scenario.known_bugs.iter().position(describes), *step, *check))
}
