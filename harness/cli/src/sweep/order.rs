//! Chooses the most useful run to make next, so that a sweep that is stopped early still has good results. A flip is
//! a pair of neighbouring releases with different results.

use std::cmp::Reverse;

use tfconform_base::version::Version;

use super::series::{Outcome, Series};

/// Why a release should be run, the best reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The oldest or the newest.
    End,
    /// One side of a flip that `known_bugs` claims.
    Claimed,
    /// Halfway between two releases that differ.
    Narrow,
    /// One side of a flip, so far run only with a provider that was kept running.
    Confirm,
    /// Halfway through this many releases, between two that agree.
    Fill(Reverse<usize>),
}

impl Reason {
    /// A provider that is kept running has caches that can change a result, so a flip is confirmed without them.
    pub fn needs_fresh_provider(self) -> bool {
        matches!(self, Self::Claimed | Self::Confirm)
    }
}

/// The runs that a series is ready for. It is finished when there are none.
pub fn next<'a>(series: Series<'a>) -> Vec<(Reason, &'a Version)> {
    let all: Vec<_> = series.releases.iter().map(|(release, measured)| (release, measured.as_ref())).collect();
    let is_pending = |index: &usize| all.get(*index).is_some_and(|(_, measured)| measured.is_none());
    let mut runs: Vec<(Reason, usize)> = Vec::new();

    runs.extend([all.len().saturating_sub(1), 0].into_iter().filter(is_pending).map(|index| (Reason::End, index)));
    for bug in series.scenario.known_bugs.iter().filter(|bug| series.is_subject_of(bug)) {
        let claims = |index: usize| bug.version.includes(all[index].0);
        let sides = (1..all.len()).filter(|&index| claims(index - 1) != claims(index)).flat_map(|at| [at - 1, at]);
        runs.extend(sides.filter(is_pending).map(|index| (Reason::Claimed, index)));
    }

    let measured: Vec<_> = all.iter().enumerate().filter_map(|(index, (_, found))| Some((index, (*found)?))).collect();
    for [(from, older), (to, newer)] in measured.array_windows().filter(|[(from, _), (to, _)]| to - from > 1) {
        let agree = older.outcome.is_like(&newer.outcome, series.scenario);
        runs.push((if agree { Reason::Fill(Reverse(to - from - 1)) } else { Reason::Narrow }, from.midpoint(*to)));
    }

    // A flip can hide behind releases that are unsupported.
    let judged: Vec<_> = measured.into_iter().filter(|(_, found)| found.outcome != Outcome::Unsupported).collect();
    for sides @ [(from, older), (to, newer)] in judged.array_windows() {
        if !older.outcome.is_like(&newer.outcome, series.scenario) && !(*from..*to).any(|index| is_pending(&index)) {
            runs.extend(sides.iter().filter(|(_, found)| !found.fresh).map(|(index, _)| (Reason::Confirm, *index)));
        }
    }
    runs.into_iter().map(|(reason, index)| (reason, all[index].0)).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::sweep::fixture::{Fixture, measurement};

    /// Sweeps a history to its end, and returns each run: the release's minor, with `!` for a fresh provider.
    fn sweep(truth: &str, claimed: &str) -> String {
        let mut fixture = Fixture::new(claimed, &".".repeat(truth.len()));
        let mut runs = Vec::new();
        while let Some((reason, release)) = next(fixture.series()).into_iter().min() {
            let (release, fresh) = (release.clone(), reason.needs_fresh_provider());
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
    #[case::a_flip_comes_before_the_rest("ppppppfff", "9.0.0", "0 8 4 6 5 5! 6! 2 1 3 7")]
    #[case::a_claim_saves_the_search("ppppppfff", ">=1.6.0", "0 8 5! 6! 2 3 1 4 7")]
    #[case::a_wrong_claim_is_not_trusted("ppfff", ">=1.4.0", "0 4 3! 1 2 1! 2!")]
    #[case::across_an_unsupported_release("puf", "9.0.0", "0 2 1 0! 2!")]
    #[case::another_error_is_a_flip("fo", "*", "0 1 0! 1!")]
    fn the_most_informative_run_comes_first(#[case] truth: &str, #[case] claimed: &str, #[case] runs: &str) {
        assert_eq!(sweep(truth, claimed), runs);
    }
}
