//! Running what is pending, and saving after each result.

use std::collections::BTreeSet;

use futures::{StreamExt, stream::FuturesUnordered};
use tfconform_base::{
    error::Result,
    exit::Exit,
    terminal::{self, BOLD, DIM, printable},
    version::{Range, Version},
};
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{EngineChoice, Mode, ProviderChoice},
};

use super::{
    History,
    order::{self, Reason},
    series::{Key, Measurement},
};
use crate::{matrix, report::Record};

pub struct Sweep<'a> {
    pub runner: &'a Runner,
    /// A series under an engine that is not among these gets that engine's pinned release.
    pub engines: &'a [EngineChoice],
    pub kubernetes: Option<Range>,
    /// Whether to leave pending the releases between two that agree.
    pub flips_only: bool,
}

/// A run that ends in an `error` stays pending, for the next sweep to try again.
pub async fn measure(history: &mut History, sweep: &Sweep<'_>) -> Result<Exit> {
    let runner = sweep.runner;
    let (mut busy, mut broken) = (BTreeSet::new(), BTreeSet::new());
    let mut running = FuturesUnordered::new();
    let progress = terminal::progress(history.series().map(|(_, series)| series.pending()).sum());
    loop {
        while running.len() < runner.options.jobs
            && let Some((reason, key, release)) = most_informative(history, sweep, &busy, &broken)
        {
            let cell = sweep.cell(history, &key, &release);
            let mode = if reason.needs_fresh_provider() { Mode::Fresh } else { runner.options.mode };
            progress.inc_length((reason == Reason::Confirm).into());
            busy.insert((key.clone(), release.clone()));
            running.push(async move {
                let record = matrix::record_of(runner, &cell, &runner.run_in(&cell, mode).await, &[]);
                (key, release, cell, record, mode == Mode::Fresh)
            });
        }
        let Some((key, release, cell, record, fresh)) = running.next().await else {
            return Ok(if broken.is_empty() { Exit::Clean } else { Exit::Error });
        };
        progress.inc(1);
        tell(&record, fresh);
        busy.remove(&(key.clone(), release.clone()));
        let Some(measurement) = Measurement::of(&record, fresh) else {
            terminal::error(record.message.unwrap_or_default());
            broken.insert((key, release));
            continue;
        };
        let earlier = history.record(&key, &release, measurement.clone());
        if earlier.is_some_and(|earlier| !earlier.outcome.is_like(&measurement.outcome, &cell.scenario)) {
            terminal::say("            a provider that was kept running did otherwise; this result replaces that");
        }
        history.save()?;
    }
}

fn most_informative(
    history: &History,
    sweep: &Sweep,
    busy: &BTreeSet<(Key, Version)>,
    broken: &BTreeSet<(Key, Version)>,
) -> Option<(Reason, Key, Version)> {
    let runs = history.series().flat_map(|(key, series)| {
        order::next(series).into_iter().map(|(reason, release)| (reason, (key.clone(), release.clone())))
    });
    let is_wanted = |reason: &Reason| !(sweep.flips_only && matches!(reason, Reason::Fill(_)));
    // Two runs of one scenario may have to take turns, which would leave a job slot idle.
    let must_wait = |key: &Key| busy.iter().any(|(other, _)| other.scenario == key.scenario);
    runs.filter(|(reason, run)| is_wanted(reason) && !busy.contains(run) && !broken.contains(run))
        .min_by_key(|(reason, (key, _))| (must_wait(key), *reason))
        .map(|(reason, (key, release))| (reason, key, release))
}

impl Sweep<'_> {
    fn cell(&self, history: &History, key: &Key, release: &Version) -> Cell {
        let (scenario, profile) = history.subject(key).expect("only selected scenarios are run");
        let engine = self.engines.iter().find(|engine| engine.name() == key.engine).cloned();
        Cell {
            scenario,
            provider: ProviderChoice::release(profile, release.clone()),
            engine: engine.unwrap_or_else(|| EngineChoice::pinned(key.engine)),
            kubernetes: self.kubernetes.clone(),
        }
    }
}

fn tell(record: &Record, fresh: bool) {
    let Record { provider, engine, seconds, .. } = record;
    let (verdict, id) = (record.verdict.to_string(), printable(&record.scenario));
    let fresh = if fresh { ", fresh provider" } else { "" };
    terminal::say(format_args!(
        "{verdict:>11} {seconds:>5.1}s {BOLD}{id}{BOLD:#} {DIM}{provider}, {engine}{fresh}{DIM:#}"
    ));
}
