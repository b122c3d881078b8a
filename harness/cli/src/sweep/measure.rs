//! Running what is pending, and saving after each result.

use std::{collections::BTreeSet, path::PathBuf};

use futures::{StreamExt, stream::FuturesUnordered};
use tfconform_base::{
    error::Result,
    exit::Exit,
    terminal::{self, BOLD, DIM, printable},
    version::{Range, Version},
};
use tfconform_judge::judge::Measurement;
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{EngineChoice, Mode, ProviderChoice},
};

use super::{History, digest, order, series::Key};
use crate::{flips::Reason, matrix, report::Record};

pub struct Sweep<'a> {
    pub runner: &'a Runner,
    /// A series under an engine that is not among these gets that engine's pinned release.
    pub engines: &'a [EngineChoice],
    pub kubernetes: Option<Range>,
    /// Whether to leave pending the releases between two that agree.
    pub flips_only: bool,
}

/// Makes each result pending that was measured with other flags. An engine, a Kubernetes version and a kind of cluster
/// count only if they are named, so that a plain `sweep` goes on where the last one stopped.
pub fn set_aside_other_flags(
    history: &mut History,
    sweep: &Sweep,
    names_engine: bool,
    profiles: &[PathBuf],
) -> Result<()> {
    let options = &sweep.runner.options;
    let cluster = options.cluster.named_kind.map(|kind| kind.to_string());
    let is_alike = |key: &Key, found: &Measurement| {
        let engine = sweep.engines.iter().find(|engine| names_engine && engine.name() == key.engine);
        engine.is_none_or(|engine| *engine.version() == found.engine_version)
            && sweep.kubernetes.as_ref().is_none_or(|wanted| wanted.contains(&found.kubernetes))
            && cluster.as_ref().is_none_or(|kind| kind == found.cluster.as_deref().unwrap_or("local"))
    };
    history.keep_only(|scenario, provider| digest::of_flags(scenario, provider, &options.checks, profiles), is_alike)
}

/// A run that ends in an `error` stays pending, for the next sweep to try again.
pub async fn measure(history: &mut History, sweep: &Sweep<'_>) -> Result<Exit> {
    let runner = sweep.runner;
    let (mut busy, mut broken) = (BTreeSet::new(), BTreeSet::new());
    let mut running = FuturesUnordered::new();
    let progress = terminal::progress(history.series().map(|(_, series)| series.pending()).sum());
    loop {
        while running.len() < runner.options.most_jobs()
            && let Some((reason, key, release)) = most_informative(history, sweep, &busy, &broken)
        {
            let cell = sweep.cell(history, &key, &release);
            let is_fresh =
                history.get(&key).is_some_and(|series| order::needs_fresh_provider(series, reason, &release));
            let mode = if is_fresh { Mode::Fresh } else { runner.options.mode };
            progress.inc_length((reason == Reason::Confirm).into());
            busy.insert((key.clone(), release.clone()));
            running.push(async move {
                let record = matrix::record_of(runner, &cell, &runner.run_in(&cell, mode).await, &[]);
                (key, release, record, mode == Mode::Fresh)
            });
        }
        let Some((key, release, record, fresh)) = running.next().await else {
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
        if history.get(&key).zip(earlier).is_some_and(|(series, it)| series.seen(&it) != series.seen(&measurement)) {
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
        let (scenario, profile) = history.selected(key).expect("only selected scenarios are run");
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
