//! An attempt at a rehearsal. It has clusters of its own, since it patches and leaves whatever the folder names.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use tfconform_base::{Error, Result, version::Version};
use tfconform_format::{
    module::cluster_asked_for,
    program::{Operation, Program, compile},
};
use tfconform_judge::trace::Trace;

use super::{Cell, Outcome, Runner, attempt::Attempt};
use crate::{
    sandbox::Lease,
    session::{Engine, Mode},
};

/// Each takes some hundred MiB of memory.
const MOST_CLUSTERS: usize = 8;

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
    let mut names = named_clusters(runner, program, &engine).await?;
    let _slot = runner.slots.acquire().await;
    loop {
        if names.len() >= MOST_CLUSTERS {
            return Err(Error::Usage(format!("the folder needs over {MOST_CLUSTERS} clusters, which is the limit")));
        }
        let lease = async |name: String| {
            let lease = Lease::reserve(runner.start_cluster(cell).await?, program).await;
            lease.prepare(program).await.map(|()| (name, lease))
        };
        let leases = try_join_all([String::new()].into_iter().chain(names.clone()).map(lease)).await?;
        let ((_, lease), other_clusters) = leases.split_first().expect("at least one");
        (outcome.sha256, outcome.kubernetes) = (tested.sha256.clone(), Some(lease.cluster().version.clone()));

        let (began, engine) = (std::time::Instant::now(), engine.clone());
        let ran = Attempt { runner, cell, program, lease, other_clusters, engine, tested: &tested, mode: Mode::Fresh }
            .run(outcome)
            .await;
        outcome.seconds = began.elapsed().as_secs_f64();
        if let Some(last_words) = leases.iter().find_map(|(_, lease)| lease.cluster().post_mortem()) {
            return Err(Error::Environment(format!("the cluster died: {last_words}")));
        }
        let trace = ran?;
        let errors = trace.steps.iter().flat_map(|step| &step.work).flat_map(|work| &work.reply.errors);
        names.extend(errors.filter_map(|error| cluster_asked_for(&error.detail)));
        if names.len() == other_clusters.len() {
            return Ok(trace);
        }
    }
}

/// The clusters that the two sides name beside the first.
async fn named_clusters(runner: &Runner, program: &Program, engine: &Engine) -> Result<BTreeSet<String>> {
    let providers: Vec<_> =
        runner.options.profiles.all().map(|profile| profile.runnable(profile.pinned.clone())).collect();
    let sides = program.operations().filter_map(|it| if let Operation::Switch(to) = it { Some(to) } else { None });
    let mut names = BTreeSet::new();
    for side in sides.take(2) {
        names.extend(runner.copier.copy(&side.module, &providers, engine, "".as_ref()).await?.survey.clusters);
    }
    Ok(names)
}
