//! The runner: the clusters, binaries and job slots that runs share.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use tfconform_base::{Error, Result, platform, scratch::Scratch, version::Version};
use tfconform_format::{
    hcl::Shapes,
    program::{Phase, Program, compile},
    provider::Profiles,
    scenario::{Check, KnownBug},
};
use tfconform_judge::{judge::Ending, record::Verdict, trace::Trace};
use tokio::sync::watch;

use super::{Cell, Outcome, attempt::Attempt, lanes::Lanes, rehearsal, requirements, slots::Slots};
use crate::{
    cluster::{self, ClusterKind, Nodes, Start},
    execute::Copier,
    process::quote,
    sandbox::{Lease, SharedCluster},
    session::{self, Binaries, Memo, Mode, Origin, Schemas, Session, Workspace},
};

/// Each has a control plane in memory.
const MOST_LANES: usize = 4;

#[derive(Debug, Clone)]
pub struct Options {
    pub cluster: cluster::Options,
    pub origin: Origin,
    pub profiles: Profiles,
    /// How many runs work at a time.
    pub jobs: usize,
    /// How many more may work while a core is idle.
    pub spare_jobs: usize,
    /// For each engine command.
    pub timeout: Duration,
    pub mode: Mode,
    pub keep: bool,
    /// The advisory checks that count in every scenario.
    pub checks: Vec<Check>,
    /// The known bugs that are only a note, in all scenarios but their own.
    pub everywhere: Vec<KnownBug>,
    /// Where each run's files, requests and logs go.
    pub trace: Option<PathBuf>,
    /// `TF_REATTACH_PROVIDERS`, if the user has started the tested provider.
    pub attach: Option<String>,
}

impl Options {
    pub fn most_jobs(&self) -> usize {
        self.jobs + self.spare_jobs
    }
}

/// Call [`Runner::stop`] when done, after an interrupt too.
pub struct Runner {
    pub options: Options,
    pub binaries: Binaries,
    pub schemas: Schemas,
    pub copier: Copier,
    clusters: Memo<Result<Arc<SharedCluster>>>,
    pub(super) slots: Slots,
    lanes: Lanes,
    /// The phase of the rehearsal under way.
    pub phase: watch::Sender<Option<Phase>>,
    /// Last, so that it goes after the clusters that live in it.
    pub scratch: Scratch,
}

impl Runner {
    pub fn new(options: Options, scratch: Scratch) -> Result<Self> {
        options.cluster.validate()?;
        let (binaries, slots) = (Binaries::new(options.origin)?, Slots::new(options.jobs, options.spare_jobs));
        let copier = Copier::new(options.profiles.clone(), scratch.path().to_owned(), options.timeout);
        let lanes = Lanes::new(options.jobs.min(platform::cores()).min(MOST_LANES));
        let (schemas, clusters, phase) = Default::default();
        Ok(Self { options, binaries, copier, schemas, clusters, slots, lanes, phase, scratch })
    }

    /// Runs a cell, as soon as a job slot and the names that it needs are free.
    ///
    /// A new failure, and a known bug that seems fixed, count only if fresh providers give the same. A release counts
    /// as one that the engine cannot load only if that happens twice.
    pub async fn run(&self, cell: &Cell) -> Outcome {
        let first = self.run_in(cell, self.options.mode).await;
        let is_news = matches!(first.verdict(), Verdict::Fail | Verdict::Fixed) && self.options.mode == Mode::Kept;
        if !is_news && !first.is_unloadable {
            return first;
        }
        let mut second = self.run_in(cell, Mode::Fresh).await;
        if second.is_unloadable && !first.is_unloadable {
            second.ending = Ending::Error("the engine loaded the provider once, and then could not".into());
        }
        let unconfirmed = first.failure().filter(|_| second.ending == Ending::Passed).cloned();
        Outcome { seconds: first.seconds + second.seconds, unconfirmed, ..second }
    }

    /// One attempt at a cell.
    pub async fn run_in(&self, cell: &Cell, mode: Mode) -> Outcome {
        let mut outcome = Outcome::default();
        let attempt = async { self.attempt(cell, &compile(&cell.scenario)?, mode, &mut outcome).await };
        if let Err(error) = Box::pin(attempt).await {
            outcome.ending = Ending::Error(error.to_string());
        }
        outcome
    }

    /// Runs a scenario in which each resource is a case of its own, and leaves the judging to the caller. The inner error
    /// says why it cannot run here.
    pub async fn run_batch(&self, cell: &Cell) -> Result<Result<Trace, String>> {
        let (program, mut outcome) = (compile(&cell.scenario)?.into_batch(), Outcome::default());
        let trace = Box::pin(self.attempt(cell, &program, self.options.mode, &mut outcome)).await?;
        Ok(trace.ok_or(if let Ending::Unsupported { reason, .. } = outcome.ending { reason } else { String::new() }))
    }

    /// The version of the cell's cluster.
    pub async fn kubernetes(&self, cell: &Cell) -> Result<Version> {
        Ok(self.cluster(cell).await?.cluster.version.clone())
    }

    /// There is no trace if `requires` is not met.
    async fn attempt(
        &self,
        cell: &Cell,
        program: &Program,
        mode: Mode,
        outcome: &mut Outcome,
    ) -> Result<Option<Trace>> {
        if program.is_rehearsal() && requirements::of_binaries(cell).is_none() {
            return Box::pin(rehearsal::attempt(self, cell, program, outcome)).await.map(Some);
        }
        let lane = program.has_module().then(|| self.lanes.join());
        let (engine, tested, shared) = tokio::join!(
            self.binaries.engine(&cell.engine),
            self.binaries.provider(&cell.provider, &cell.engine),
            self.cluster_in(lane.as_deref().copied().unwrap_or_default(), cell)
        );
        outcome.sha256 = tested.as_ref().map(|binary| binary.sha256.clone()).unwrap_or_default();
        let shared = shared?;
        let cluster = &shared.cluster;
        (outcome.kubernetes, outcome.controllers) = (Some(cluster.version.clone()), cluster.nodes == Nodes::Real);
        if let Some(reason) = requirements::of_binaries(cell).or(requirements::of_cluster(&cell.scenario, cluster)) {
            outcome.ending = Ending::Unsupported { reason, foreseen: true };
            return Ok(None);
        }
        let (engine, tested) = (engine?, tested?);

        let lease = Lease::reserve(shared.clone(), program).await;
        let _slot = self.slots.acquire().await;
        let began = Instant::now();
        let attempt =
            Attempt { runner: self, cell, program, lease: &lease, other_clusters: &[], engine, tested: &tested, mode };
        let ran = async {
            lease.prepare(program).await?;
            attempt.run(outcome).await
        };
        let ran = ran.await;
        if !requirements::setup(&cell.scenario).calls_webhooks && cluster.nodes == Nodes::Simulated && !cluster.foreign
        {
            outcome.notes.extend(ran.iter().flat_map(requirements::uncalled_webhooks));
        }
        let released = if self.options.keep { Ok(()) } else { lease.release().await };
        outcome.seconds = began.elapsed().as_secs_f64();
        // A provider cannot be judged on a cluster that has died, whatever it said about that.
        if let Some(last_words) = cluster.post_mortem() {
            return Err(Error::Environment(format!("the cluster died: {last_words}")));
        }
        ran.and_then(|trace| released.map(|()| Some(trace)))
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
            async { usage(self.cluster(cell).await.map(drop)) },
        )
        .map(drop)
    }

    /// The schema of the cell's provider. It needs no cluster.
    pub async fn shapes(&self, cell: &Cell) -> Result<Arc<Shapes>> {
        let (engine, provider) =
            tokio::try_join!(self.binaries.engine(&cell.engine), self.binaries.provider(&cell.provider, &cell.engine))?;
        let (folder, options) = (
            self.scratch.folder("schema-")?,
            session::Options { mode: Mode::Fresh, limit: self.options.timeout, debug_log: false },
        );
        let mut session = Session::new(Workspace::new(folder.path(), "default")?, engine, &self.schemas, options);
        session.use_provider(provider)?;
        let unreadable = || Error::Environment(format!("{} cannot read the schema of {}", cell.engine, cell.provider));
        session.shapes().await.ok_or_else(unreadable)
    }

    /// A part of the cell's cluster for a client of the caller's own. It takes no job slot.
    pub async fn lease(&self, cell: &Cell, program: &Program) -> Result<Lease> {
        let lease = Lease::reserve(self.cluster(cell).await?, program).await;
        lease.prepare(program).await.map(|()| lease)
    }

    async fn cluster(&self, cell: &Cell) -> Result<Arc<SharedCluster>> {
        self.cluster_in(0, cell).await
    }

    async fn cluster_in(&self, lane: usize, cell: &Cell) -> Result<Arc<SharedCluster>> {
        let has_setups = matches!(self.options.cluster.kind(), ClusterKind::Local | ClusterKind::Container);
        let setup = has_setups.then(|| (requirements::setup(&cell.scenario), lane));
        let key = format!("{:?} {setup:?}", cell.kubernetes.as_ref().map(ToString::to_string));
        self.clusters.get(key, Box::pin(self.start_cluster(cell))).await
    }

    pub(super) async fn start_cluster(&self, cell: &Cell) -> Result<Arc<SharedCluster>> {
        let (options, kubernetes, setup) =
            (&self.options.cluster, cell.kubernetes.as_ref(), requirements::setup(&cell.scenario));
        let start = Start { options, kubernetes, setup, scratch: &self.scratch, toolchain: &self.binaries.toolchain };
        Ok(Arc::new(SharedCluster::new(cluster::start(&start).await?)))
    }

    /// Ends the clusters, once no run is under way. A later run would start a new one. Under `--keep` they stay, and
    /// the result has the shell commands that end them.
    pub async fn stop(&self) -> Result<Vec<String>> {
        let (mut commands, mut cleared, mut is_kept) = (Vec::new(), Ok(()), false);
        for shared in self.clusters.take().into_iter().flatten() {
            if !self.options.keep {
                cleared = cleared.and(shared.clear().await);
            } else if let Some(shared) = Arc::into_inner(shared) {
                self.scratch.keep();
                commands.extend(shared.cluster.keep(self.scratch.path())?);
                is_kept = true;
            }
        }
        commands.extend(is_kept.then(|| format!("rm -rf {}", quote(self.scratch.path()))));
        cleared.map(|()| commands)
    }
}
