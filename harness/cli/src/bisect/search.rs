//! The search, as pure functions of what is known so far. Candidates are positions in a list, oldest first.

use std::{cmp::Reverse, fmt, ops::Range};

use serde::Serialize;

/// What a run of one candidate showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Pass,
    Fail,
    /// It cannot be judged.
    Skip,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Each candidate's answer, or `None` if it has not been run.
pub type Known = [Option<Answer>];

/// The candidates to run next, in any order. There are none when the search is over.
pub fn next(known: &Known, all: bool) -> Vec<usize> {
    let positions = 0..known.len();
    let is_unknown = |position: &usize| known[*position].is_none();
    if all {
        return positions.filter(is_unknown).collect();
    }
    // An end that cannot be judged hands its part to its neighbour.
    let mut open = positions.clone().filter(|&position| known[position] != Some(Answer::Skip));
    let ends: Vec<usize> = [open.next(), open.next_back()].into_iter().flatten().filter(is_unknown).collect();
    if !ends.is_empty() {
        return ends;
    }
    match flips(known).as_slice() {
        [] => Vec::from_iter(widest_gap(known, positions)),
        flips => flips.iter().filter_map(|&(before, after)| widest_gap(known, before..after)).collect(),
    }
}

pub fn judged(known: &Known) -> Vec<usize> {
    (0..known.len()).filter(|&position| matches!(known[position], Some(Answer::Pass | Answer::Fail))).collect()
}

/// Each judged candidate with the next judged one.
pub fn neighbours(known: &Known) -> Vec<(usize, usize)> {
    judged(known).array_windows().map(|&[before, after]| (before, after)).collect()
}

/// The neighbours that differ. Once the search is over, only skipped candidates lie between the two of a pair.
pub fn flips(known: &Known) -> Vec<(usize, usize)> {
    neighbours(known).into_iter().filter(|&(before, after)| known[before] != known[after]).collect()
}

/// The middle of the longest stretch that has not been run. That halves an interval, leads away from a stretch of
/// commits that do not build, and probes ever more finely between ends that agree.
fn widest_gap(known: &Known, within: Range<usize>) -> Option<usize> {
    let positions: Vec<usize> = within.collect();
    let stretches = positions.split(|&position| known[position].is_some());
    let widest = stretches.min_by_key(|stretch| Reverse(stretch.len()))?;
    widest.get(widest.len().saturating_sub(1) / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::{Answer::*, *};

    /// Runs a search to its end. Returns its flips and the number of runs.
    fn search(truth: &[Answer], all: bool) -> (Vec<(usize, usize)>, usize) {
        let mut known = vec![None; truth.len()];
        while let batch @ [_, ..] = next(&known, all).as_slice() {
            for &position in batch {
                assert_eq!(known[position].replace(truth[position]), None, "{position} was run twice in {truth:?}");
            }
        }
        (flips(&known), known.iter().flatten().count())
    }

    /// Worked out without the code under test.
    fn real_flips(truth: &[Answer]) -> Vec<(usize, usize)> {
        let flip = |after: usize| {
            let before = truth[..after].iter().rposition(|answer| *answer != Skip)?;
            (truth[after] != Skip && truth[after] != truth[before]).then_some((before, after))
        };
        (0..truth.len()).filter_map(flip).collect()
    }

    /// Every history of up to seven candidates, then long ones made of stretches, as real ones are.
    fn histories() -> impl Iterator<Item = Vec<Answer>> {
        const ANSWERS: [Answer; 3] = [Pass, Fail, Skip];
        let short = (0..=7).flat_map(|length| {
            let digits = move |number: usize| (0..length).map(move |place| ANSWERS[number / 3_usize.pow(place) % 3]);
            (0..3_usize.pow(length)).map(move |number| digits(number).collect())
        });
        let long = (0..300).map(|seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            (0..random.usize(1..8)).flat_map(|_| vec![ANSWERS[random.usize(..3)]; random.usize(1..25)]).collect()
        });
        short.chain(long)
    }

    #[test]
    fn it_names_only_real_flips_and_some_whenever_there_is_one() {
        for truth in histories() {
            let ((found, runs), real) = (search(&truth, false), real_flips(&truth));
            assert!(found.iter().all(|flip| real.contains(flip)), "{found:?} in {truth:?}");
            assert_eq!(found.is_empty(), real.is_empty(), "{truth:?}");
            assert!(!found.is_empty() || runs == truth.len(), "gave up early on {truth:?}");
        }
    }

    #[test]
    fn between_ends_that_agree_it_finds_a_break_and_a_fix() {
        for truth in histories() {
            let real = real_flips(&truth).len();
            let expected = if real == 0 { 0 } else { 2 - real % 2 };
            assert_eq!(search(&truth, false).0.len(), expected, "{truth:?}");
        }
    }

    #[test]
    fn with_all_it_runs_everything_and_names_every_flip() {
        for truth in histories() {
            assert_eq!(search(&truth, true), (real_flips(&truth), truth.len()), "{truth:?}");
        }
    }

    #[test]
    fn one_flip_costs_the_ends_and_a_logarithm() {
        for length in 2..80_usize {
            for after in 1..length {
                let truth: Vec<Answer> =
                    (0..length).map(|position| if position < after { Fail } else { Pass }).collect();
                let (found, runs) = search(&truth, false);
                assert_eq!(found, [(after - 1, after)]);
                assert!(runs <= 2 + (length - 1).next_power_of_two().ilog2() as usize, "{runs} runs for {truth:?}");
            }
        }
    }

    #[test]
    fn a_long_stretch_that_cannot_be_judged_is_not_walked_through() {
        let truth = [vec![Pass; 20], vec![Fail; 30], vec![Skip; 120], vec![Fail; 30]].concat();
        let (found, runs) = search(&truth, false);
        assert_eq!(found, [(19, 20)]);
        assert!(runs <= 12, "{runs} runs");
    }
}
