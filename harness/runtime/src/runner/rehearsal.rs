//! An attempt at a rehearsal. It has clusters of its own, since it patches and leaves whatever the folder names.

use futures::future::try_join_all;
use tfconform_base::{
    error::{Error, Result},
    version::Version,
};
use tfconform_format::program::{Operation, Program, compile};
use tfconform_judge::trace::Trace;

use super::{Cell, Outcome, Runner, attempt::Attempt};
use crate::{
    sandbox::Lease,
    session::{Engine, Mode},
};

impl Runner {
    /// Runs a scenario that has `upgrade`, and leaves the judging to the caller. Also gives the version of its cluster.
    pub async fn rehearse(&self, cell: &Cell) -> Result<(Trace, Version)> {
        let mut outcome = Outcome::default();
        let trace = Box::pin(attempt(self, cell, &compile(&cell.scenario)?, &mut outcome)).await?;
        Ok((trace, outcome.kubernetes.expect("a cluster has started")))
    }
}

pub(super) async fn attempt(runner: &Runner, cell: &Cell, program: &Program, outcome: &mut Outcome) -> Result<Trace> {
    runner.options.cluster.kind().for_rehearsal()?;
    let (engine, tested) =
        tokio::try_join!(runner.binaries.engine(&cell.engine), runner.binaries.provider(&cell.provider, &cell.engine))?;
    let others = other_clusters(runner, program, &engine).await?;
    let _slot = runner.slots.acquire().await;
    let lease = async |_| {
        let lease = Lease::reserve(runner.start_cluster(cell).await?, program).await;
        lease.prepare(program).await.map(|()| lease)
    };
    let leases: Vec<Lease> = try_join_all((0..=others).map(lease)).await?;
    let (lease, other_clusters) = leases.split_first().expect("at least one");
    (outcome.sha256, outcome.kubernetes) = (tested.sha256.clone(), Some(lease.cluster().version.clone()));

    let began = std::time::Instant::now();
    let ran = Attempt { runner, cell, program, lease, other_clusters, engine, tested: &tested, mode: Mode::Fresh }
        .run(outcome)
        .await;
    outcome.seconds = began.elapsed().as_secs_f64();
    match leases.iter().find_map(|lease| lease.cluster().post_mortem()) {
        Some(last_words) => Err(Error::Environment(format!("the cluster died: {last_words}"))),
        None => ran,
    }
}

/// How many clusters the folders name beside the first.
async fn other_clusters(runner: &Runner, program: &Program, engine: &Engine) -> Result<usize> {
    let providers: Vec<_> =
        runner.options.profiles.all().map(|profile| profile.runnable(profile.pinned.clone())).collect();
    let (sides, mut most) =
        (program.operations().filter_map(|it| if let Operation::Switch(to) = it { Some(to) } else { None }), 0);
    for side in sides.take(2) {
        most = most.max(runner.copier.copy(&side.module, &providers, engine, "".as_ref()).await?.survey.other_clusters);
    }
    Ok(most)
}
