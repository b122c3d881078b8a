//! A bug is one cause. Several scenarios can show it.

use super::{ScenarioResults, Symptom, Timeline};

pub struct Bug<'a> {
    /// At least one: the position of a scenario, and that of the symptom in it.
    pub symptoms: Vec<(usize, usize)>,
    pub timeline: Timeline<'a>,
}

/// In the order of their first scenarios.
pub fn bugs<'a>(scenarios: &[ScenarioResults<'a>]) -> Vec<Bug<'a>> {
    let symptom = |(scenario, index): (usize, usize)| &scenarios[scenario].symptoms[index];
    let mut causes: Vec<Vec<(usize, usize)>> = Vec::new();
    for (position, scenario) in scenarios.iter().enumerate() {
        for new in (0..scenario.symptoms.len()).map(|index| (position, index)) {
            let is_alike = |other: &(usize, usize)| has_one_cause(symptom(*other), symptom(new), other.0 == position);
            let joined = causes.extract_if(.., |cause| cause.iter().any(is_alike)).flatten().chain([new]).collect();
            causes.push(joined);
        }
    }
    causes.iter_mut().for_each(|cause| cause.sort_unstable());
    causes.sort();
    let timeline = |cause: &[_]| Timeline::joined(&Vec::from_iter(cause.iter().map(|it| &symptom(*it).timeline)));
    causes.into_iter().map(|symptoms| Bug { timeline: timeline(&symptoms), symptoms }).collect()
}

fn has_one_cause(one: &Symptom, other: &Symptom, is_one_scenario: bool) -> bool {
    // A report can speak of two bugs, which then seldom end in the same release.
    let end_together = one.runs[0].release == other.runs[0].release;
    let site = one.runs[0].measurement.crash_site.as_ref();
    let is_one_crash = site.is_some() && site == other.runs[0].measurement.crash_site.as_ref();
    let share_a_report = one.links.iter().any(|link| other.links.contains(link));
    // One bug can change its form over the releases. An entry for another bug has `links` of its own.
    let are_two_forms =
        is_one_scenario && [one, other].iter().all(|it| it.known_bug.is_some_and(|bug| bug.links.is_empty()));
    are_two_forms || (end_together && (is_one_crash || share_a_report))
}
