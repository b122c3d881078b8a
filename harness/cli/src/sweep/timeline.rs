//! Whether a scenario fails on each release of a provider. A sweep may skip releases, so a timeline keeps apart what
//! was run, what is likely from the runs on either side, and what is not known.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use tfconform_base::version::Version;
use tfconform_judge::judge::Observed;

use super::{
    axis::Axis,
    series::{Series, admits},
};

/// From the best to the worst. Where engines disagree about a release, the worst stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The scenario cannot run on this release.
    Unsupported,
    Passes,
    /// Not run, but the nearest runs before and after it both pass, or it passed before the scenario was changed.
    LikelyPasses,
    /// The scenario fails in another way before this failure could show.
    Hidden,
    NotRun,
    /// The same for a failure.
    LikelyFails,
    Fails,
}

impl Status {
    pub fn fails(self) -> bool {
        matches!(self, Self::Fails | Self::LikelyFails)
    }

    pub fn passes(self) -> bool {
        matches!(self, Self::Passes | Self::LikelyPasses)
    }
}

#[derive(Debug, Clone)]
pub struct Timeline<'a>(pub BTreeMap<&'a Version, Status>);

impl<'a> Timeline<'a> {
    /// Joins the series of one scenario. `of_failure` gives the status of a run that failed.
    pub fn of(all: &[&'a Series], axis: &Axis<'a>, of_failure: impl Fn(&Series, &Observed) -> Status) -> Self {
        let status = |release: &Version| {
            let of_series = |series: &&Series| match axis.blocks(series, release) {
                true => Status::Unsupported,
                false => status_in(series, release, &of_failure),
            };
            let planned = all.iter().filter(|series| series.releases.contains_key(release));
            planned.map(of_series).max().or_else(|| all.iter().map(of_series).max())
        };
        Self(axis.releases.iter().map(|release| (*release, status(release).unwrap_or(Status::NotRun))).collect())
    }

    /// Joins the symptoms of one bug. A release has it if any of them shows, and else lacks it if any could have.
    pub fn joined(all: &[&Self]) -> Self {
        let weight = |status: Status| (status.fails(), status == Status::Passes, status.passes(), status);
        let mut joined = BTreeMap::new();
        for (release, status) in all.iter().flat_map(|timeline| &timeline.0) {
            let stands: &mut Status = joined.entry(*release).or_insert(*status);
            *stands = std::cmp::max_by_key(*stands, *status, |status| weight(*status));
        }
        Self(joined)
    }

    pub fn at(&self, release: &Version) -> Status {
        self.0.get(release).copied().unwrap_or(Status::NotRun)
    }

    pub fn last_failure(&self) -> Option<&'a Version> {
        self.0.iter().rfind(|(_, status)| status.fails()).map(|(release, _)| *release)
    }

    /// Such as `2.6.0 to 2.8.0, 3.1.0`. An unsupported release does not split a span.
    pub fn failing_releases(&self) -> String {
        let supported: Vec<_> = self.0.iter().filter(|(_, status)| **status != Status::Unsupported).collect();
        let spans = supported.chunk_by(|a, b| a.1.fails() == b.1.fails()).filter(|span| span[0].1.fails());
        spans.map(|span| span_text(span[0].0, span[span.len() - 1].0)).join(", ")
    }

    /// Whether and where the failure is fixed, as a sentence.
    pub fn outlook(&self) -> String {
        let Some(last) = self.last_failure() else { return String::new() };
        let later: Vec<_> = self.0.iter().filter(|(release, _)| **release > last).collect();
        if let Some(next) = later.iter().position(|(_, status)| status.passes()) {
            let is_exact = later[..next].iter().all(|(_, status)| **status == Status::Unsupported);
            return format!("Fixed in {}{}.", later[next].0, if is_exact { "" } else { " or earlier" });
        }
        match later.iter().find(|(_, status)| **status == Status::Hidden) {
            Some((release, _)) => format!("In {release} the scenario still fails, but in another way."),
            None if later.is_empty() => format!("Not fixed in {last}, the newest release that was tested."),
            None => format!("Not fixed in {last}, and no later release has a result."),
        }
    }
}

pub fn span_text(first: &Version, last: &Version) -> String {
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}

fn status_in(series: &Series, release: &Version, of_failure: &impl Fn(&Series, &Observed) -> Status) -> Status {
    let measured = |seen: &Observed| match seen {
        Observed::Unsupported => Status::Unsupported,
        Observed::Pass => Status::Passes,
        Observed::Fail { .. } => of_failure(series, seen),
    };
    if let Some(Some(measurement)) = series.releases.get(release) {
        return measured(&measurement.seen);
    }
    if !admits(&series.scenario, release) {
        return Status::Unsupported;
    }
    // An earlier result for this very release stands for both.
    let before = series.likely().take_while(|(other, _)| *other <= release).last();
    let after = series.likely().find(|(other, _)| *other >= release);
    match [before, after].map(|run| run.map(|(_, measurement)| measured(&measurement.seen))) {
        [Some(Status::Fails), Some(Status::Fails)] => Status::LikelyFails,
        [Some(Status::Passes), Some(Status::Passes)] => Status::LikelyPasses,
        [Some(Status::Hidden), Some(Status::Hidden)] => Status::Hidden,
        [Some(Status::Unsupported), _] if before.is_some_and(|(other, _)| other == release) => Status::Unsupported,
        _ => Status::NotRun,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{Status::*, *};

    fn timeline<'a>(fixtures: &'a [Series]) -> Timeline<'a> {
        let all: Vec<&Series> = fixtures.iter().collect();
        Timeline::of(&all, &Axis::of(&all), |_, _| Fails)
    }

    #[rstest]
    #[case::between_two_that_agree(&["p.pf.f"], &[Passes, LikelyPasses, Passes, Fails, LikelyFails, Fails])]
    #[case::between_two_that_differ(&[".p.f.u"], &[NotRun, Passes, NotRun, Fails, NotRun, Unsupported])]
    #[case::the_worse_engine_stands(&["pppp", "fu."], &[Fails, Passes, NotRun, Passes])]
    fn a_release_that_was_not_run_is_never_called_measured(#[case] engines: &[&str], #[case] expected: &[Status]) {
        let fixtures: Vec<Series> = engines.iter().map(|history| Series::made_up("*", history)).collect();
        assert_eq!(Vec::from_iter(timeline(&fixtures).0.into_values()), expected);
    }

    #[test]
    fn a_type_of_which_nothing_runs_is_not_likely_to_pass() {
        let fixtures = ["pup", "pup", "fuf", "p.p"].map(|history| Series::made_up("*", history));
        let all = fixtures.each_ref();
        assert_eq!(Timeline::of(&all[3..], &Axis::of(&all), |_, _| Fails).at(&Version::new(1, 1, 0)), Unsupported);
    }

    #[rstest]
    #[case::not_run_again("...", [NotRun, NotRun, NotRun])]
    #[case::borne_out("..f", [LikelyPasses, LikelyFails, Fails])]
    #[case::contradicted("..p", [NotRun, NotRun, Passes])]
    fn earlier_results_count_only_while_new_runs_agree(#[case] now: &str, #[case] expected: [Status; 3]) {
        let earlier =
            Series::made_up("*", "pff").releases.into_iter().map(|(release, found)| (release, found.unwrap()));
        let fixtures = [Series { earlier: earlier.collect(), ..Series::made_up("*", now) }];
        assert_eq!(Vec::from_iter(timeline(&fixtures).0.into_values()), expected);
    }

    #[rstest]
    #[case("pfufp", "1.1.0 to 1.3.0", "Fixed in 1.4.0.")]
    #[case("f.p", "1.0.0", "Fixed in 1.2.0 or earlier.")]
    #[case("fpf.f", "1.0.0, 1.2.0 to 1.4.0", "Not fixed in 1.4.0, the newest release that was tested.")]
    #[case("fu.", "1.0.0", "Not fixed in 1.0.0, and no later release has a result.")]
    fn the_words_claim_only_what_was_run(#[case] history: &str, #[case] failing: &str, #[case] outlook: &str) {
        let fixtures = [Series::made_up("*", history)];
        let timeline = timeline(&fixtures);
        assert_eq!(timeline.failing_releases(), failing);
        assert_eq!(timeline.outlook(), outlook);
    }
}
