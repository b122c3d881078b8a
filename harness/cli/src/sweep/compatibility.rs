//! Arranges a sweep's stored results by provider: its releases, its bugs, and how much of it was run. The Markdown
//! summary and the site are both drawn from this.

use std::cmp::Reverse;

use itertools::Itertools;
use tfconform_base::version::Version;

use super::{Bug, History, ScenarioResults, axis::Axis, bug, series::Series};
use crate::report::text::count;

/// What is known about one provider.
pub struct Compatibility<'a> {
    pub source: &'a str,
    pub axis: Axis<'a>,
    /// Those that were run, whether or not they ever failed, in the order of their ids.
    pub scenarios: Vec<ScenarioResults<'a>>,
    pub bugs: Vec<Bug<'a>>,
    /// How much was run and on what, as a sentence.
    pub coverage: String,
}

/// The providers that have a result, the one with the most scenarios first.
pub fn compatibility(history: &History) -> Vec<Compatibility<'_>> {
    let by_provider = history.series.iter().map(|(key, series)| (&key.provider, series)).into_group_map();
    let all = by_provider.into_iter().map(|(source, all)| Compatibility::of(source, &all));
    all.filter(|it| !it.scenarios.is_empty()).sorted_by_key(|it| (Reverse(it.scenarios.len()), it.source)).collect()
}

impl<'a> Compatibility<'a> {
    /// The series of one scenario must be next to each other in `all`.
    pub(super) fn of(source: &'a str, all: &[&'a Series]) -> Self {
        let (axis, by_scenario) = (Axis::of(all), all.chunk_by(|a, b| a.scenario.id == b.scenario.id));
        let measured = by_scenario.filter(|all| all.iter().any(|series| series.measured().next().is_some()));
        let scenarios: Vec<_> = measured.map(|all| ScenarioResults::of(all, &axis)).collect();
        let coverage = coverage(all, scenarios.len(), axis.releases.len());
        Self { source, bugs: bug::bugs(&scenarios), axis, scenarios, coverage }
    }

    /// How many scenarios say nothing about a release, because they cannot run on it or were not run near it.
    pub fn without_result(&self, release: &Version) -> usize {
        let statuses = self.scenarios.iter().map(|results| results.timeline.at(release));
        statuses.filter(|status| !status.fails() && !status.passes()).count()
    }
}

fn coverage(all: &[&Series], scenarios: usize, releases: usize) -> String {
    let runs = || all.iter().flat_map(|series| series.measured().map(|(_, found)| (series.engine, found)));
    let engines =
        runs().map(|(engine, found)| format!("{engine} {}", found.engine_version)).sorted().dedup().join(" and ");
    let kubernetes = runs().map(|(_, found)| found.kubernetes.to_string()).sorted().dedup().join(" and ");
    let made = runs().count();
    let planned: usize = all.iter().map(|series| series.releases.len()).sum();
    let carried = match all.iter().map(|series| series.likely().count()).sum::<usize>() - made {
        0 => String::new(),
        number => format!(
            " Another {number} were made before their scenario last changed, and no newer run contradicts them."
        ),
    };
    format!(
        "{} on {}: {made} of {planned} planned runs were made, with {engines}, on Kubernetes {kubernetes}.{carried}",
        count(scenarios, "scenario"),
        count(releases, "release"),
    )
}
