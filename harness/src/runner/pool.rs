//! The runner: the clusters, binaries and job slots that runs share.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tokio::sync::Semaphore;

use super::{Binaries, Cell, Ending, Lease, Origin, Outcome, binaries::Memo, requirements, run, stage::Stage};
use crate::{
    cluster::{self, Start},
    error::{Error, Result},
    process::quote,
    provider::Schema,
    report::Verdict,
    scratch::Scratch,
    version::Range,
};

#[derive(Debug, Clone)]
pub struct Options {
    pub cluster: cluster::Options,
    pub origin: Origin,
    /// How many runs work at a time.
    pub jobs: usize,
    /// For each engine command.
    pub timeout: Duration,
    pub mode: Mode,
    pub keep: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    /// The provider is kept running from one command to the next, where that cannot matter.
    Quick,
    /// No shortcut: the engine starts the provider for each command, as it does for users.
    Fresh,
}

/// Call [`Runner::stop`] when done, after an interrupt too.
pub struct Runner {
    pub options: Options,
    pub binaries: Binaries,
    stages: Memo<Result<Arc<Stage>>>,
    slots: Semaphore,
    /// By the provider binary's checksum. `None` is one that cannot be kept running.
    pub(super) schemas: Memo<Option<Schema>>,
    /// The pairs of engine and provider of which the one has loaded the whole schema of the other.
    pub(super) loaded: Mutex<HashSet<String>>,
    /// Last, so that it goes after the clusters that live in it.
    pub scratch: Scratch,
}

impl Runner {
    pub fn new(options: Options, scratch: Scratch) -> Result<Self> {
        options.cluster.validate()?;
        let (binaries, slots) = (Binaries::new(options.origin)?, Semaphore::new(options.jobs));
        Ok(Self {
            options,
            binaries,
            stages: Memo::default(),
            slots,
            schemas: Memo::default(),
            loaded: Mutex::default(),
            scratch,
        })
    }

    /// Runs a cell, as soon as a job slot and the names that it needs are free. A failure that is no known bug
    /// counts only if it happens with fresh providers.
    pub async fn run(&self, cell: &Cell) -> Outcome {
        let first = self.run_in(cell, self.options.mode).await;
        if self.options.mode == Mode::Fresh || first.verdict(cell) != Verdict::Fail {
            return first;
        }
        let second = self.run_in(cell, Mode::Fresh).await;
        let unconfirmed = first.failure().filter(|_| second.ending == Ending::Passed).cloned();
        Outcome { seconds: first.seconds + second.seconds, unconfirmed, ..second }
    }

    /// One attempt at a cell.
    pub async fn run_in(&self, cell: &Cell, mode: Mode) -> Outcome {
        let mut outcome = Outcome::of(Ending::Passed);
        if let Err(error) = Box::pin(self.attempt(cell, mode, &mut outcome)).await {
            outcome.ending = Ending::Error(error.to_string());
        }
        outcome
    }

    async fn attempt(&self, cell: &Cell, mode: Mode, outcome: &mut Outcome) -> Result<()> {
        let (engine, provider, stage) = tokio::join!(
            self.binaries.engine(&cell.engine),
            self.binaries.provider(&cell.provider, &cell.engine),
            self.stage(cell.kubernetes.as_ref())
        );
        outcome.sha256 = provider.as_ref().map(|binary| binary.sha256.clone()).unwrap_or_default();
        let stage = stage?;
        (outcome.kubernetes, outcome.controllers) = (Some(stage.cluster.version.clone()), stage.cluster.controllers);
        if let Some(reason) =
            requirements::of_binaries(cell).or(requirements::of_cluster(&cell.scenario.requires, &stage.cluster))
        {
            outcome.ending = Ending::Unsupported { reason, foreseen: true };
            return Ok(());
        }
        let (engine, provider) = (engine?, provider?);

        let lease = stage.clone().reserve(&cell.scenario).await;
        let _slot = self.slots.acquire().await.expect("never closed");
        let began = Instant::now();
        let played = async {
            lease.prepare(&cell.scenario).await?;
            run::play(self, cell, &lease, engine, provider, mode, outcome).await
        };
        let played = played.await;
        let released = if self.options.keep { Ok(()) } else { lease.release().await };
        outcome.seconds = began.elapsed().as_secs_f64();
        // A provider cannot be judged on a cluster that has died, whatever it said about that.
        if let Some(last_words) = stage.cluster.backend.post_mortem() {
            return Err(Error::Environment(format!("the cluster died: {last_words}")));
        }
        played.and(released)
    }

    /// Fetches what a cell needs and starts its cluster, side by side. Only a usage error comes back from here. Any
    /// other is the outcome of each cell that it hits.
    pub async fn prepare(&self, cell: &Cell) -> Result<()> {
        let usage = |result: Result<()>| {
            result.or_else(|error| if matches!(error, Error::Usage(_)) { Err(error) } else { Ok(()) })
        };
        tokio::try_join!(
            async { usage(self.binaries.engine(&cell.engine).await.map(drop)) },
            async { usage(self.binaries.provider(&cell.provider, &cell.engine).await.map(drop)) },
            async { usage(self.stage(cell.kubernetes.as_ref()).await.map(drop)) },
        )
        .map(drop)
    }

    /// A part of the cell's cluster for a client of the caller's own. It takes no job slot.
    pub async fn lease(&self, cell: &Cell) -> Result<Lease> {
        let lease = self.stage(cell.kubernetes.as_ref()).await?.reserve(&cell.scenario).await;
        lease.prepare(&cell.scenario).await.map(|()| lease)
    }

    async fn stage(&self, kubernetes: Option<&Range>) -> Result<Arc<Stage>> {
        let start =
            Start { options: &self.options.cluster, kubernetes, scratch: &self.scratch, programs: &self.binaries };
        let key = kubernetes.map(Range::to_string).unwrap_or_default();
        self.stages.get(key, Box::pin(async { Ok(Arc::new(Stage::new(start.cluster().await?))) })).await
    }

    /// Ends the clusters, once no run is under way. A later run would start a new one. Under `--keep` they stay, and
    /// the result has the shell commands that end them.
    pub async fn stop(&self) -> Result<Vec<String>> {
        let (mut commands, mut cleared) = (Vec::new(), Ok(()));
        for stage in self.stages.take().into_iter().flatten() {
            if !self.options.keep {
                cleared = cleared.and(stage.clear().await);
            } else if let Some(stage) = Arc::into_inner(stage) {
                self.scratch.keep();
                commands.extend(stage.cluster.backend.keep(self.scratch.path()));
                commands.push(format!("rm -rf {}", quote(self.scratch.path())));
            }
        }
        cleared.map(|()| commands)
    }
}
