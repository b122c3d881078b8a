//! What goes on beside an engine command: the watch for a wait that cannot end, and for the moment of `meanwhile`.

use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use kube::{ResourceExt, api::ListParams};
use serde_json::Value;
use tfconform_base::{Result, json::items};
use tfconform_format::program::{Meanwhile, Operation};
use tfconform_judge::trace::{Exchange, Obstacle, Verb};

use super::{
    context::Context,
    readiness::{self, Readiness},
};
use crate::{
    cluster::{Nodes, find},
    sandbox::is_built_in_finalizer,
};

/// How long a controller that we do not know of gets to show itself.
const PATIENCE: Duration = Duration::from_secs(15);
/// A provider may give up on a wait before our own patience has run out.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// A provider that only reads back what it wrote needs fewer.
const POLLS: usize = 3;

pub async fn until_due(context: &Context<'_>, meanwhile: &Meanwhile) {
    let counts = |exchange: &Exchange| exchange.wrote() && (meanwhile.after.is_some() || exchange.reads > 0);
    let _ = context.recorder.log().subscribe().wait_for(|log| log.exchanges.iter().any(counts)).await;
    tokio::time::sleep(meanwhile.after.unwrap_or_default()).await;
}

/// Resolves once the provider has waited too long for something that the cluster lacks.
pub async fn until_stuck(context: &Context<'_>, delay: Duration) -> Obstacle {
    let patience = PATIENCE + delay;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let awaited = |write: &&Exchange| is_awaited(write, patience);
        let writes = Vec::from_iter(context.recorder.log().borrow().exchanges.iter().filter(awaited).cloned());
        for write in &writes {
            match lack(context, write).await {
                Ok(None) => {}
                Ok(Some(reason)) => return Obstacle::NoController(reason),
                Err(error) => return error.into(),
            }
        }
    }
}

/// After a step has failed: what the cluster did not do while the provider waited, through no wish of the scenario's.
pub async fn obstacle(context: &Context<'_>, exchanges: &[Exchange]) -> Result<Option<Obstacle>> {
    let lease = context.job.lease;
    if let Some(simulation) = &lease.simulation {
        simulation.health().await?;
    }
    for write in exchanges.iter().filter(|write| is_awaited(write, SHORTEST_WAIT)) {
        if let Some(reason) = lack(context, write).await? {
            return Ok(Some(Obstacle::NoController(reason)));
        }
        let (location, nodes) = (&write.location, lease.cluster().nodes);
        let found = readiness::of(context.api(), location).await?;
        let Some((live, readiness)) = found.filter(|_| nodes != Nodes::None && !lease.holds_back()) else { continue };
        if readiness == Readiness::NoAddress && lease.cluster().foreign {
            let reason = format!("the provider waits for an address for {location}, and this cluster has given none");
            return Ok(Some(Obstacle::NoController(reason)));
        }
        let may_end = live["status"]["phase"] == "Running" && live["spec"]["restartPolicy"] != "Always";
        if may_end && nodes == Nodes::Simulated {
            return Ok(Some(Obstacle::NoController(format!(
                "the provider waits for {location} to end, and the simulated node runs no container; add `requires: {{controllers: true}}`"
            ))));
        }
        let has_pods = live["kind"] == "Pod" || live["spec"]["template"].is_object();
        if let Some(namespace) = location.namespace.as_ref().filter(|_| has_pods && readiness != Readiness::Ready)
            && let Some(cause) = stuck_pod(context, namespace).await?
        {
            return Ok(Some(Obstacle::Broken(cause)));
        }
    }
    Ok(None)
}

fn is_awaited(write: &Exchange, patience: Duration) -> bool {
    let is_polled = write.reads >= POLLS && write.last_read >= patience.as_secs_f64();
    write.wrote() && if write.verb == Verb::Delete { write.at.elapsed() >= patience } else { is_polled }
}

/// Why a write can never take effect on this cluster.
async fn lack(context: &Context<'_>, Exchange { verb, location, .. }: &Exchange) -> Result<Option<String>> {
    let (cluster, job) = (context.job.lease.cluster(), context.job);
    if *verb != Verb::Delete {
        // Such a scenario does the controller's part itself, or is about the wait.
        let plays_controller = job.scenario.requires.controllers == Some(false)
            || job.program.operations().any(|operation| matches!(operation, Operation::Apply(_, Some(_))));
        return Ok((cluster.nodes == Nodes::None && readiness::applies_to(location) && !plays_controller).then(|| {
            format!("the provider waits for {location} to be ready, and this cluster has no controller for it")
        }));
    }
    let live = context.api().get(location).await?.unwrap_or_default();
    if live["metadata"]["deletionTimestamp"].is_null() {
        return Ok(None);
    }
    let of_namespace = if location.is_namespace() { items(&live["spec"]["finalizers"]) } else { &[] };
    let is_cleared = |finalizer: &Value| {
        (cluster.cleans_up && is_built_in_finalizer(finalizer))
            || (cluster.nodes == Nodes::Real && finalizer.as_str().is_some_and(|name| name.contains("kubernetes.io/")))
            || finalizer == "batch.kubernetes.io/job-tracking"
            || finalizer == "customresourcecleanup.apiextensions.k8s.io"
    };
    let held_by = items(&live["metadata"]["finalizers"]).iter().chain(of_namespace).find(|name| !is_cleared(name));
    Ok(held_by.and_then(Value::as_str).map(|finalizer| {
        format!(
            "the deletion of {location} waits for the finalizer {finalizer}, and this cluster has no controller for it"
        )
    }))
}

/// A pod that the cluster cannot run, for want of a node or of its image.
pub async fn stuck_pod(context: &Context<'_>, namespace: &str) -> Result<Option<String>> {
    let pods = kube::Api::<Pod>::namespaced(context.api().client(), namespace);
    let pods = find("the list of pods", pods.list(&ListParams::default())).await?;
    Ok(pods.iter().flatten().find_map(|pod| {
        let status = pod.status.as_ref()?;
        let containers = status.init_container_statuses.iter().chain(&status.container_statuses).flatten();
        let waiting = containers.filter_map(|it| it.state.as_ref()?.waiting.as_ref()).map(|it| (&it.reason, &it.message));
        let mut states = waiting.chain(status.conditions.iter().flatten().map(|it| (&it.reason, &it.message)));
        let (reason, message) = states.find(|(reason, _)| {
            matches!(reason.as_deref(), Some("ErrImagePull" | "ImagePullBackOff" | "Unschedulable"))
        })?;
        Some(format!(
            "the cluster cannot run the scenario's pod {} ({}: {}); it needs a node that fits it and can pull its image",
            pod.name_any(),
            reason.as_ref()?,
            message.as_deref().unwrap_or_default()
        ))
    }))
}
