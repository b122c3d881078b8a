//! Running what is pending, and saving after each result.

use std::{collections::BTreeSet, path::PathBuf};

use futures::{StreamExt, stream::FuturesUnordered};
use tfconform_base::{
    Exit, Result,
    terminal::{self, BOLD, DIM, printable},
    version::{Range, Version},
};
use tfconform_judge::judge::Measurement;
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{EngineChoice, Mode, ProviderChoice},
};

use super::{
    History, digest, order,
    series::{Key, Series},
};
use crate::{flips::Reason, matrix, report::Record};

/// A series, and one of its releases.
type Run = (Key, Version);

pub struct Sweep<'a> {
    pub runner: &'a Runner,
    /// A series under an engine that is not among these gets that engine's pinned release.
    pub engines: &'a [EngineChoice],
    pub kubernetes: Option<Range>,
    /// Whether to leave pending the releases between two that agree.
    pub flips_only: bool,
}

impl Sweep<'_> {
    /// Makes each result pending that was measured with other flags. An engine, a Kubernetes version and a kind of
    /// cluster count only if they are named, so that a plain `sweep` goes on where the last one stopped.
    pub fn set_aside_other_flags(&self, history: &mut History, names_engine: bool, profiles: &[PathBuf]) -> Result<()> {
        let options = &self.runner.options;
        let cluster = options.cluster.named_kind.map(|kind| kind.to_string());
        for series in history.series.values_mut() {
            let flags = digest::of_flags(&series.scenario, &series.provider, &options.checks, profiles)?;
            // Where they are not known, `--check` was most likely not given, and the profile was the same.
            let is_same = series.flags.replace(flags.clone()).map_or(!flags.contains("--check"), |old| old == flags);
            let engine = self.engine(series).filter(|_| names_engine);
            series.set_aside("was measured with other flags", |found| {
                !is_same
                    || engine.as_ref().is_some_and(|engine| *engine.version() != found.engine_version)
                    || self.kubernetes.as_ref().is_some_and(|wanted| !wanted.contains(&found.kubernetes))
                    || cluster.as_ref().is_some_and(|kind| kind != found.cluster.as_deref().unwrap_or("local"))
            });
        }
        Ok(())
    }

    /// A run that ends in an `error` stays pending, for the next sweep to try again.
    pub async fn measure(&self, history: &mut History) -> Result<Exit> {
        let runner = self.runner;
        let (mut busy, mut broken) = (BTreeSet::new(), BTreeSet::new());
        let mut running = FuturesUnordered::new();
        let progress = terminal::progress(history.series.values().map(Series::pending).sum());
        loop {
            while running.len() < runner.options.most_jobs()
                && let Some((reason, run)) = self.most_informative(history, &busy, &broken)
            {
                let (series, release) = (&history.series[&run.0], &run.1);
                let cell = Cell {
                    scenario: series.scenario.clone(),
                    provider: ProviderChoice::release(series.provider.clone(), release.clone()),
                    engine: self.engine(series).unwrap_or_else(|| EngineChoice::pinned(series.engine)),
                    kubernetes: self.kubernetes.clone(),
                };
                let is_fresh = order::needs_fresh_provider(series, reason, release);
                let mode = if is_fresh { Mode::Fresh } else { runner.options.mode };
                progress.inc_length((reason == Reason::Confirm).into());
                busy.insert(run.clone());
                running.push(async move {
                    (run, matrix::record_of(runner, &cell, &runner.run_in(&cell, mode).await, &[]), mode == Mode::Fresh)
                });
            }
            let Some((run, record, fresh)) = running.next().await else {
                return Ok(if broken.is_empty() { Exit::Clean } else { Exit::Error });
            };
            progress.inc(1);
            tell(&record, fresh);
            busy.remove(&run);
            let Some(measurement) = Measurement::of(&record, fresh) else {
                terminal::error(record.message.unwrap_or_default());
                broken.insert(run);
                continue;
            };
            let series = history.series.get_mut(&run.0).expect("the run came from it");
            let earlier = series.releases.insert(run.1, Some(measurement.clone())).flatten();
            if earlier.is_some_and(|earlier| series.seen(&earlier) != series.seen(&measurement)) {
                terminal::say("            a provider that was kept running did otherwise; this result replaces that");
            }
            history.save()?;
        }
    }

    fn most_informative(
        &self,
        history: &History,
        busy: &BTreeSet<Run>,
        broken: &BTreeSet<Run>,
    ) -> Option<(Reason, Run)> {
        let runs = history.series.iter().flat_map(|(key, series)| {
            order::next(series).into_iter().map(|(reason, release)| (reason, (key.clone(), release.clone())))
        });
        let is_wanted = |reason: &Reason| !(self.flips_only && matches!(reason, Reason::Fill(_)));
        // Two runs of one scenario may have to take turns, which would leave a job slot idle.
        let must_wait = |key: &Key| busy.iter().any(|(other, _)| other.scenario == key.scenario);
        runs.filter(|(reason, run)| is_wanted(reason) && !busy.contains(run) && !broken.contains(run))
            .min_by_key(|(reason, (key, _))| (must_wait(key), *reason))
    }

    fn engine(&self, series: &Series) -> Option<EngineChoice> {
        self.engines.iter().find(|engine| engine.name() == series.engine).cloned()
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
