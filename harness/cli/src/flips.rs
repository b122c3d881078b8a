//! The search that `bisect` and `sweep` share, as pure functions of what is known so far. Candidates are positions in
//! a list, oldest first. A *flip* is a pair of judged neighbours with different results.

use std::cmp::Reverse;

use itertools::Itertools;
use parse_display::Display;
use tfconform_base::version::Version;

/// What a run of one candidate showed. Two failures are the same result if their `K` is equal.
#[derive(Debug, Clone, Copy, PartialEq, Display)]
#[display("{}", style = "lowercase")]
pub enum Seen<K> {
    Pass,
    Fail(K),
    /// It cannot be judged.
    Skip,
}

/// `None` is a candidate that has not been run.
pub type Known<K> = [Option<Seen<K>>];

/// Why a candidate should be run, the best reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The oldest or the newest.
    End,
    /// One side of a flip that `known_bugs` claims.
    Claimed,
    /// Halfway between the two sides of a flip.
    Narrow,
    /// Halfway between one that can be judged and one that cannot.
    Edge,
    /// One of the [`range_ends`], so far run only with a provider that was kept running.
    Confirm,
    /// Halfway through this many candidates, between two that agree.
    Fill(Reverse<usize>),
}

/// The ends that were not run, and the middle of each stretch that was not.
pub fn unexplored<K: PartialEq>(known: &Known<K>) -> Vec<(Reason, usize)> {
    let ends = [0, known.len().saturating_sub(1)].into_iter().take(known.len());
    let mut runs: Vec<_> = ends.filter(|&end| known[end].is_none()).map(|end| (Reason::End, end)).collect();
    let done: Vec<usize> = (0..known.len()).filter(|&position| known[position].is_some()).collect();
    let gaps: Vec<[usize; 2]> = done.array_windows().copied().filter(|[from, to]| to - from > 1).collect();
    // Taking the widest gap of a flip leads away from a stretch of commits that do not build.
    let widest = |(before, after): (usize, usize)| {
        gaps.iter().filter(|[from, to]| before <= *from && *to <= after).min_by_key(|[from, to]| Reverse(to - from))
    };
    let narrowing: Vec<_> = flips(known).into_iter().filter_map(widest).collect();
    runs.extend(gaps.iter().map(|gap @ &[from, to]| {
        let reason = match narrowing.contains(&gap) {
            true => Reason::Narrow,
            false if known[from] != known[to] => Reason::Edge,
            false => Reason::Fill(Reverse(to - from - 1)),
        };
        (reason, from.midpoint(to))
    }));
    runs
}

pub fn judged<K>(known: &Known<K>) -> Vec<usize> {
    (0..known.len()).filter(|&position| matches!(known[position], Some(Seen::Pass | Seen::Fail(_)))).collect()
}

pub fn flips<K: PartialEq>(known: &Known<K>) -> Vec<(usize, usize)> {
    judged(known).into_iter().tuple_windows().filter(|&(before, after)| known[before] != known[after]).collect()
}

/// The candidates on which a range of `known_bugs` rests: the sides of each flip, and the first and the last if they
/// fail. A provider that is kept running has caches that can change a result, so these need a run with fresh ones.
pub fn range_ends<K: PartialEq>(known: &Known<K>) -> Vec<usize> {
    let judged = judged(known);
    let outermost = judged.first().into_iter().chain(judged.last()).filter(|&&end| known[end] != Some(Seen::Pass));
    let sides = flips(known).into_iter().flat_map(<[usize; 2]>::from);
    sides.chain(outermost.copied()).sorted().dedup().collect()
}

/// A range as `known_bugs` writes it. One that reaches `newest` has no end, so that a later fix is reported as `fixed`.
pub fn range(first: &Version, last: &Version, newest: &Version) -> String {
    match first == last {
        _ if last >= newest => format!(">={first}"),
        true => first.to_string(),
        false => format!("{first}..{last}"),
    }
}
