//! Carrying out the search, and confirming what it found.

use futures::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use serde::Serialize;
use tfconform_base::{Error, Exit, Result, terminal};
use tfconform_runtime::{runner::Runner, session::Mode};

use super::{
    bisection::{Bisection, Trial},
    entries::FailureKind,
    search::{self, PassOrFail},
    wording,
};
use crate::{flips, report::FORMAT};

pub struct Conclusion {
    /// By position. `None` is a candidate that the search had no need to run.
    trials: Vec<Option<Trial>>,
    pub(super) runs: usize,
    /// Whether a second run disagreed with the first. Then the trials prove nothing.
    pub(super) unstable: bool,
}

/// What `--json` writes. A stored format: add fields, and never rename or remove one.
#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    scenario: &'a str,
    provider: &'a str,
    flips: Vec<Flip>,
    /// All that could not be judged, beside a flip or not.
    skipped: Vec<String>,
    unstable: bool,
    runs: usize,
}

#[derive(Serialize)]
struct Flip {
    before: String,
    after: String,
    was: Option<String>,
    now: Option<String>,
    skipped: Vec<String>,
}

pub async fn conclude(bisection: &Bisection, runner: &Runner, all: bool) -> Result<Conclusion> {
    let mut found = Conclusion { trials: vec![None; bisection.candidates.count()], runs: 0, unstable: false };
    while let batch @ [_, ..] = search::next(&found.known(), all).as_slice() {
        for (position, trial) in run(bisection, runner, batch, runner.options.mode).await? {
            found.trials[position] = Some(trial);
            found.runs += 1;
        }
    }
    let known = found.known();
    if flips::judged(&known).len() < 2 {
        return Err(Error::Usage(format!(
            "fewer than two of these {}s can be judged, so there is nothing to compare; the lines above say why",
            bisection.candidates.noun()
        )));
    }

    let sides = flips::range_ends(&found.kinds());
    if !sides.is_empty() {
        terminal::remark("confirming");
    }
    for (position, again) in run(bisection, runner, &sides, Mode::Fresh).await? {
        found.unstable |= known[position] != Some(again.pass_or_fail());
        found.trials[position] = Some(again).filter(|_| !found.unstable).or(found.trials[position].take());
        found.runs += 1;
    }
    Ok(found)
}

async fn run(bisection: &Bisection, runner: &Runner, positions: &[usize], mode: Mode) -> Result<Vec<(usize, Trial)>> {
    let trial = async |&position: &usize| Ok((position, bisection.trial(runner, position, mode).await?));
    let trials = stream::iter(positions).map(trial).buffered(runner.options.most_jobs());
    let show = |(position, trial): &(usize, Trial)| {
        terminal::remark(wording::progress(&bisection.candidates.name(*position), trial));
    };
    trials.inspect_ok(show).try_collect().await
}

impl Conclusion {
    pub(super) fn trial(&self, position: usize) -> &Trial {
        self.trials[position].as_ref().expect("the sides of a flip have been run")
    }

    pub(super) fn known(&self) -> Vec<Option<PassOrFail>> {
        self.trials.iter().map(|trial| trial.as_ref().map(Trial::pass_or_fail)).collect()
    }

    /// The same, with the kinds of failure told apart.
    pub(super) fn kinds(&self) -> Vec<Option<flips::Seen<FailureKind>>> {
        self.trials.iter().map(|trial| Some(trial.as_ref()?.seen.clone())).collect()
    }

    pub(super) fn flips(&self) -> Vec<(usize, usize)> {
        if self.unstable { Vec::new() } else { flips::flips(&self.known()) }
    }

    pub(super) fn skipped(&self) -> impl Iterator<Item = usize> {
        self.known().into_iter().positions(|seen| seen == Some(PassOrFail::Skip))
    }

    pub fn exit(&self) -> Exit {
        if self.unstable { Exit::Findings } else { Exit::Clean }
    }

    pub fn json(&self, bisection: &Bisection) -> String {
        let (known, id) = (self.known(), |position| bisection.candidates.id(position));
        let flip = |(before, after): (usize, usize)| Flip {
            before: id(before),
            after: id(after),
            was: known[before].map(|seen| seen.to_string()),
            now: known[after].map(|seen| seen.to_string()),
            skipped: (before + 1..after).map(id).collect(),
        };
        let stored = Stored {
            format: FORMAT,
            scenario: &bisection.cell.scenario.id,
            provider: &bisection.cell.provider.profile.source,
            flips: self.flips().into_iter().map(flip).collect(),
            skipped: self.skipped().map(id).collect(),
            unstable: self.unstable,
            runs: self.runs,
        };
        serde_json::to_string_pretty(&stored).expect("strings and numbers are JSON") + "\n"
    }
}
