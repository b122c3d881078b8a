//! Chooses the most useful run to make next, so that a sweep that is stopped early still has good results.

use tfconform_base::version::Version;

use super::series::Series;
use crate::flips::{self, Reason};

/// The runs that a series is ready for. It is finished when there are none.
pub fn next(series: &Series) -> Vec<(Reason, &Version)> {
    let all: Vec<_> = series.releases.iter().collect();
    let known: Vec<_> = all.iter().map(|(_, found)| found.as_ref().map(|found| series.seen(found))).collect();
    let mut runs = flips::unexplored(&known);
    for bug in series.scenario.known_bugs.iter().filter(|bug| series.is_subject_of(bug)) {
        let claims = |index: usize| bug.version.includes(all[index].0);
        let sides = (1..all.len()).filter(|&index| claims(index - 1) != claims(index)).flat_map(|at| [at - 1, at]);
        runs.extend(sides.filter(|&index| known[index].is_none()).map(|index| (Reason::Claimed, index)));
    }
    if runs.iter().all(|(reason, _)| *reason > Reason::Confirm) {
        let is_unconfirmed = |index: &usize| all[*index].1.as_ref().is_some_and(|found| !found.fresh);
        runs.extend(flips::range_ends(&known).into_iter().filter(is_unconfirmed).map(|index| (Reason::Confirm, index)));
    }
    runs.into_iter().map(|(reason, index)| (reason, all[index].0)).collect()
}

/// Whether the runs that the ranges of `known_bugs` rest on have all been made and confirmed.
pub fn is_settled(series: &Series) -> bool {
    next(series).iter().all(|(reason, _)| *reason > Reason::Confirm)
}

/// A run that is likely to be the end of a range gets fresh providers at once, which saves confirming it.
pub fn needs_fresh_provider(series: &Series, reason: Reason, release: &Version) -> bool {
    let is_claimed =
        series.scenario.known_bugs.iter().any(|bug| series.is_subject_of(bug) && bug.version.includes(release));
    matches!(reason, Reason::Claimed | Reason::Confirm) || (reason == Reason::End && is_claimed)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::sweep::fixture::measurement;

    /// Sweeps a history to its end, and returns each run: the release's minor, with `!` for a fresh provider.
    fn sweep(truth: &str, claimed: &str) -> String {
        let mut fixture = Series::made_up(claimed, &".".repeat(truth.len()));
        let mut runs = Vec::new();
        while let Some((reason, release)) = next(&fixture).into_iter().min() {
            let (release, fresh) = (release.clone(), needs_fresh_provider(&fixture, reason, release));
            runs.push(format!("{}{}", release.minor, if fresh { "!" } else { "" }));
            let found = measurement(truth.as_bytes()[release.minor as usize] as char, fresh);
            fixture.releases.insert(release, found);
        }
        assert!(fixture.releases.values().all(Option::is_some));
        runs.join(" ")
    }

    #[rstest]
    #[case::one_release("p", "9.0.0", "0")]
    #[case::ever_finer("ppppppppp", "9.0.0", "0 8 4 2 6 1 3 5 7")]
    #[case::a_flip_comes_before_the_rest("ppppppfff", "9.0.0", "0 8 4 6 5 5! 6! 8! 2 1 3 7")]
    #[case::a_claim_saves_the_search("ppppppfff", ">=1.6.0", "0 8! 5! 6! 2 3 1 4 7")]
    #[case::a_wrong_claim_is_not_trusted("ppfff", ">=1.4.0", "0 4! 3! 1 2 1! 2!")]
    #[case::across_an_unsupported_release("puf", "9.0.0", "0 2 1 0! 2!")]
    #[case::the_first_supported_release_is_an_end("uuff", "9.0.0", "0 3 1 2 2! 3!")]
    #[case::another_error_is_a_flip("fo", "9.0.0", "0 1 0! 1!")]
    fn the_most_informative_run_comes_first(#[case] truth: &str, #[case] claimed: &str, #[case] runs: &str) {
        assert_eq!(sweep(truth, claimed), runs);
    }
}
