//! Carrying out the search, and confirming what it found.

use std::collections::BTreeSet;

use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tfconform_base::{
    error::{Error, Result},
    exit::Exit,
    terminal,
};
use tfconform_runtime::{runner::Runner, session::Mode};

use super::{
    search::{self, Answer},
    subject::{Subject, Trial},
    wording,
};
use crate::report::FORMAT;

pub struct Conclusion {
    /// By position. `None` is a candidate that the search had no need to run.
    pub(super) trials: Vec<Option<Trial>>,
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
    was: Option<Answer>,
    now: Option<Answer>,
    skipped: Vec<String>,
}

pub async fn conclude(subject: &Subject, runner: &Runner, all: bool) -> Result<Conclusion> {
    let mut found = Conclusion { trials: vec![None; subject.candidates.count()], runs: 0, unstable: false };
    while let batch @ [_, ..] = search::next(&found.known(), all).as_slice() {
        for (position, trial) in run(subject, runner, batch, runner.options.mode).await? {
            found.trials[position] = Some(trial);
            found.runs += 1;
        }
    }
    let known = found.known();
    let &[_, .., newest] = search::judged(&known).as_slice() else {
        return Err(Error::Usage(format!(
            "fewer than two of these {}s can be judged, so there is nothing to compare; the lines above say why",
            subject.candidates.noun()
        )));
    };

    // With fresh providers, so that no shortcut of ours is ever what gets a release blamed.
    let mut sides: BTreeSet<usize> = search::flips(&known).into_iter().flat_map(<[usize; 2]>::from).collect();
    sides.extend((known[newest] == Some(Answer::Fail) && sides.is_empty()).then_some(newest));
    if !sides.is_empty() {
        terminal::remark("confirming");
    }
    for (position, again) in run(subject, runner, &Vec::from_iter(sides), Mode::Fresh).await? {
        found.unstable |= known[position] != Some(again.answer());
        found.runs += 1;
    }
    Ok(found)
}

async fn run(subject: &Subject, runner: &Runner, positions: &[usize], mode: Mode) -> Result<Vec<(usize, Trial)>> {
    let trial = async |&position: &usize| Ok((position, subject.trial(runner, position, mode).await?));
    let trials = stream::iter(positions).map(trial).buffered(runner.options.jobs);
    let show = |(position, trial): &(usize, Trial)| {
        terminal::remark(wording::progress(&subject.candidates.name(*position), trial));
    };
    trials.inspect_ok(show).try_collect().await
}

impl Conclusion {
    pub(super) fn known(&self) -> Vec<Option<Answer>> {
        self.trials.iter().map(|trial| trial.as_ref().map(Trial::answer)).collect()
    }

    pub(super) fn flips(&self) -> Vec<(usize, usize)> {
        if self.unstable { Vec::new() } else { search::flips(&self.known()) }
    }

    pub fn exit(&self) -> Exit {
        if self.unstable { Exit::Findings } else { Exit::Clean }
    }

    pub fn json(&self, subject: &Subject) -> String {
        let (known, id) = (self.known(), |position| subject.candidates.id(position));
        let flip = |(before, after): (usize, usize)| Flip {
            before: id(before),
            after: id(after),
            was: known[before],
            now: known[after],
            skipped: (before + 1..after).map(id).collect(),
        };
        let stored = Stored {
            format: FORMAT,
            scenario: &subject.scenario.id,
            provider: &subject.profile.source,
            flips: self.flips().into_iter().map(flip).collect(),
            skipped: (0..known.len()).filter(|&position| known[position] == Some(Answer::Skip)).map(id).collect(),
            unstable: self.unstable,
            runs: self.runs,
        };
        serde_json::to_string_pretty(&stored).expect("strings and numbers are JSON") + "\n"
    }
}
