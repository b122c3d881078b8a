//! Works out from a sweep's results which releases have a known bug.

use std::collections::BTreeMap;

use itertools::Itertools;
use tfconform_base::version::Version;
use tfconform_format::scenario::{KnownBug, Scenario};
use tfconform_judge::judge::Observed;

use super::{History, order, series::Series};
use crate::flips;

/// The ranges in which runs show a bug, or `None` if no run could have. `all` are the series of its scenario.
///
/// A range begins and ends at a release that showed the bug. It includes no release that ran without showing it.
fn measured(bug: &KnownBug, all: &[&Series]) -> Option<Vec<String>> {
    let all: Vec<&Series> = all.iter().copied().filter(|series| series.is_subject_of(bug)).collect();
    let mut shown: BTreeMap<&Version, bool> = BTreeMap::new();
    for series in &all {
        for (release, found) in series.likely().filter(|(_, found)| found.seen != Observed::Unsupported) {
            if bug.kubernetes.as_ref().is_none_or(|ranges| ranges.includes(&found.kubernetes)) {
                *shown.entry(release).or_default() |= found.seen.shows(bug, &series.scenario);
            }
        }
    }
    // The pinned release exists even where the sweep was not asked to go that far.
    let newest = all.iter().flat_map(|series| series.releases.keys().chain([&series.provider.pinned])).max()?;
    let shown: Vec<(&Version, bool)> = shown.into_iter().collect();
    let range = |run: &[(&Version, bool)]| flips::range(run[0].0, run[run.len() - 1].0, newest);
    (!shown.is_empty()).then(|| shown.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).map(range).collect())
}

/// An entry of `known_bugs` whose ranges are not the measured ones. They may also cover releases that were not run.
pub struct Outdated<'a> {
    pub scenario: &'a Scenario,
    pub index: usize,
    pub claimed: String,
    /// Empty if no run shows the bug.
    pub measured: Vec<String>,
    /// Whether fresh providers have shown each end of those. Only then may they be written.
    pub is_confirmed: bool,
}

pub fn outdated(history: &History) -> Vec<Outdated<'_>> {
    let mut found = Vec::new();
    for all in Vec::from_iter(history.series.values()).chunk_by(|a, b| a.scenario.id == b.scenario.id) {
        let scenario = &*all[0].scenario;
        found.extend(scenario.known_bugs.iter().enumerate().filter_map(|(index, bug)| {
            let claimed = bug.version.iter().join(", ");
            let measured = measured(bug, all).filter(|ranges| ranges.join(", ") != claimed)?;
            let is_confirmed = all.iter().filter(|series| series.is_subject_of(bug)).all(|it| order::is_settled(it));
            Some(Outdated { scenario, index, claimed, measured, is_confirmed })
        }));
    }
    found
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::sweep::fixture::measurement;

    fn ranges(fixture: &Series) -> Option<String> {
        measured(&fixture.scenario.known_bugs[0], &[fixture]).map(|ranges| ranges.join(" "))
    }

    #[rstest]
    #[case::broken_then_fixed("pfffp", Some("1.1.0..1.3.0"))]
    #[case::twice("fpffp", Some("1.0.0 1.2.0..1.3.0"))]
    #[case::only_between_failures("p.f.f.p", Some("1.2.0..1.4.0"))]
    #[case::over_an_unsupported_release("ufufu", Some("1.1.0..1.3.0"))]
    #[case::not_over_another_failure("fof", Some("1.0.0 1.2.0"))]
    #[case::never_shown("pop", Some(""))]
    #[case::never_judged(".u.", None)]
    fn a_range_claims_what_was_seen(#[case] history: &str, #[case] expected: Option<&str>) {
        assert_eq!(ranges(&Series::made_up("*", history)).as_deref(), expected);
    }

    #[test]
    fn a_range_is_open_only_if_the_newest_release_fails() {
        let mut fixture = Series::made_up("*", "pf");
        let pinned = fixture.provider.pinned.clone();
        fixture.releases.insert(pinned.clone(), measurement('f', false));
        assert_eq!(ranges(&fixture).unwrap(), ">=1.1.0");
        fixture.releases.insert(Version::new(99, 0, 0), None);
        assert_eq!(ranges(&fixture).unwrap(), format!("1.1.0..{pinned}"));
    }
}
