//! What goes on beside an engine command: the watch for a wait that cannot end, and for the moment of `meanwhile`.

use std::time::Duration;

use tfconform_base::{error::Result, json::items};
use tfconform_format::program::{Meanwhile, Operation};
use tfconform_judge::trace::{Exchange, Obstacle, Verb};

use super::context::Context;
use crate::sandbox::is_built_in_finalizer;

/// How long a controller that we do not know of gets to show itself.
const PATIENCE: Duration = Duration::from_secs(15);
/// The built-in kinds that only a controller or a kubelet makes ready.
const NEED_CONTROLLERS: [&str; 11] = [
    "deployments",
    "statefulsets",
    "daemonsets",
    "replicasets",
    "replicationcontrollers",
    "jobs",
    "pods",
    "persistentvolumeclaims",
    "resourcequotas",
    "services",
    "ingresses",
];
/// A provider that only reads back what it wrote needs fewer.
const POLLS: usize = 3;

pub async fn until_due(context: &Context<'_>, meanwhile: &Meanwhile) {
    let counts = |exchange: &Exchange| exchange.wrote() && (meanwhile.after.is_some() || exchange.reads > 0);
    let _ = context.recorder.log().subscribe().wait_for(|log| log.exchanges.iter().any(counts)).await;
    tokio::time::sleep(meanwhile.after.unwrap_or_default()).await;
}

/// Resolves once the provider has waited too long for a controller that the cluster lacks.
pub async fn until_stuck(context: &Context<'_>, delay: Duration) -> Obstacle {
    let patience = PATIENCE + delay;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let is_old = |write: &&Exchange| write.wrote() && write.at.elapsed() >= patience;
        let awaited = |write: &&Exchange| write.verb == Verb::Delete || is_polled(write, patience);
        let writes =
            Vec::from_iter(context.recorder.log().borrow().exchanges.iter().filter(is_old).filter(awaited).cloned());
        match missing_controller(context, &writes, patience).await {
            Ok(None) => {}
            Ok(Some(reason)) => return Obstacle::NoController(reason),
            Err(error) => return error.into(),
        }
    }
}

fn is_polled(write: &Exchange, patience: Duration) -> bool {
    write.verb != Verb::Delete && write.reads >= POLLS && write.last_read >= patience.as_secs_f64()
}

/// Why one of these writes, which the provider has waited on for `patience`, can never take effect on this cluster.
pub async fn missing_controller(
    context: &Context<'_>,
    writes: &[Exchange],
    patience: Duration,
) -> Result<Option<String>> {
    let (cluster, job) = (context.job.lease.cluster(), context.job);
    // Such a scenario does the controller's part itself, or is about the wait.
    let plays_controller = job.scenario.requires.controllers == Some(false)
        || job.program.operations().any(|operation| matches!(operation, Operation::Apply(_, Some(_))));
    for write in writes.iter().filter(|write| write.wrote()) {
        let location = &write.location;
        let needs_controller = NEED_CONTROLLERS.contains(&location.plural.as_str()) && is_polled(write, patience);
        if needs_controller && !cluster.controllers && !plays_controller {
            return Ok(Some(format!(
                "the provider waits for {location} to be ready, and this cluster has no controller for it; turn the wait off, or use --cluster kind"
            )));
        }
        if write.verb != Verb::Delete || write.at.elapsed() < patience {
            continue;
        }
        let Some(live) =
            context.api().get(location).await?.filter(|live| !live["metadata"]["deletionTimestamp"].is_null())
        else {
            continue;
        };
        let of_namespace = if location.is_namespace() { items(&live["spec"]["finalizers"]) } else { &[] };
        let is_cleared = |finalizer: &serde_json::Value| {
            (cluster.cleans_up && is_built_in_finalizer(finalizer))
                || (cluster.controllers && finalizer.as_str().is_some_and(|name| name.contains("kubernetes.io/")))
                || finalizer == "customresourcecleanup.apiextensions.k8s.io"
        };
        if let Some(finalizer) =
            items(&live["metadata"]["finalizers"]).iter().chain(of_namespace).find(|name| !is_cleared(name))
        {
            let finalizer = finalizer.as_str().unwrap_or_default();
            return Ok(Some(format!(
                "the deletion of {location} waits for the finalizer {finalizer}, and this cluster has no controller for it"
            )));
        }
    }
    Ok(None)
}
