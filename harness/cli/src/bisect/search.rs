//! Which of the shared search's runs a bisection makes: it stops at the first flips that it finds.

use crate::flips::{self, Known, Reason, Seen};

/// A bisection only asks whether a run passes.
pub type PassOrFail = Seen<()>;

/// The candidates to run next, in any order. There are none when the search is over.
pub fn next(known: &Known<()>, all: bool) -> Vec<usize> {
    if all {
        return (0..known.len()).filter(|&position| known[position].is_none()).collect();
    }
    // An end that cannot be judged hands its part to its neighbour.
    let is_open = |answer: &Option<PassOrFail>| *answer != Some(Seen::Skip);
    let Some((first, last)) = known.iter().position(is_open).zip(known.iter().rposition(is_open)) else {
        return Vec::new();
    };
    let runs = flips::unexplored(&known[first..=last]);
    let wanted: Vec<_> = match runs.iter().min() {
        Some((best @ (Reason::End | Reason::Narrow), _)) => runs.iter().filter(|(reason, _)| reason == best).collect(),
        // Between ends that agree, a bug may have come and gone.
        best => Vec::from_iter(best.filter(|_| flips::flips(known).is_empty())),
    };
    wanted.into_iter().map(|(_, position)| first + position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flips::{Seen::*, flips};

    const FAIL: PassOrFail = Fail(());

    /// Runs a search to its end. Returns its flips and the number of runs.
    fn search(truth: &[PassOrFail], all: bool) -> (Vec<(usize, usize)>, usize) {
        let mut known = vec![None; truth.len()];
        while let batch @ [_, ..] = next(&known, all).as_slice() {
            for &position in batch {
                assert_eq!(known[position].replace(truth[position]), None, "{position} was run twice in {truth:?}");
            }
        }
        (flips(&known), known.iter().flatten().count())
    }

    /// Worked out without the code under test.
    fn real_flips(truth: &[PassOrFail]) -> Vec<(usize, usize)> {
        let flip = |after: usize| {
            let before = truth[..after].iter().rposition(|answer| *answer != Skip)?;
            (truth[after] != Skip && truth[after] != truth[before]).then_some((before, after))
        };
        (0..truth.len()).filter_map(flip).collect()
    }

    /// Every history of up to seven candidates, then long ones made of stretches, as real ones are.
    fn histories() -> impl Iterator<Item = Vec<PassOrFail>> {
        const ANSWERS: [PassOrFail; 3] = [Pass, FAIL, Skip];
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
                let truth: Vec<PassOrFail> =
                    (0..length).map(|position| if position < after { FAIL } else { Pass }).collect();
                let (found, runs) = search(&truth, false);
                assert_eq!(found, [(after - 1, after)]);
                assert!(runs <= 2 + (length - 1).next_power_of_two().ilog2() as usize, "{runs} runs for {truth:?}");
            }
        }
    }

    #[test]
    fn a_long_stretch_that_cannot_be_judged_is_not_walked_through() {
        let truth = [vec![Pass; 20], vec![FAIL; 30], vec![Skip; 120], vec![FAIL; 30]].concat();
        let (found, runs) = search(&truth, false);
        assert_eq!(found, [(19, 20)]);
        assert!(runs <= 12, "{runs} runs");
    }
}
