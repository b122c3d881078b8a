//! The kubelet's part: starting, ending and removing pods.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::core::v1::{Binding, ObjectReference, Pod, PodSpec};
use kube::{
    ResourceExt,
    api::{DeleteParams, ObjectMeta, PostParams, Preconditions},
    runtime::controller::Action,
};
use tfconform_format::scenario::Pace;

use super::{
    NAME, pod_inputs,
    pod_status::{self, Stage},
    reconcile::{Shared, age, look_again},
};

/// A Job gives up on a pod that restarts too often, so the count must grow.
const MOST_RESTARTS: u64 = 20;
/// A claim is bound within moments, and until then the scheduler has no node for its pod.
const TIME_TO_SCHEDULE: Duration = Duration::from_secs(2);
/// Marks a pod that is run to its end, as a Job's is.
const HOOK: &str = "helm.sh/hook";

pub async fn reconcile(pod: Arc<Pod>, node: Arc<Shared>) -> kube::Result<Action> {
    let Some(spec) = &pod.spec else { return Ok(Action::await_change()) };
    match spec.node_name.as_deref() {
        None if node.is_lenient => adopt(&pod, &node).await,
        Some(NAME) if pod.metadata.deletion_timestamp.is_some() => remove(&pod, &node).await,
        Some(NAME) if !pod_status::has_ended(&pod) => run(&pod, spec, &node).await,
        _ => Ok(Action::await_change()),
    }
}

async fn run(pod: &Pod, spec: &PodSpec, node: &Shared) -> kube::Result<Action> {
    let (stage, action) = next_stage(pod, spec, node).await?;
    let is_ready = matches!(stage, Stage::Running) && (node.is_lenient || pod_status::gates_are_open(pod, spec));
    if let Some(status) = pod_status::change(pod, spec, &stage, is_ready) {
        node.set_status(pod, status).await?;
    }
    Ok(action)
}

async fn next_stage(pod: &Pod, spec: &PodSpec, node: &Shared) -> kube::Result<(Stage, Action)> {
    // `simulate` is about pods that start. One that runs goes on.
    if pod_status::is_running(pod) {
        return Ok((Stage::Running, Action::await_change()));
    }
    let pace = node.paces(pod).pods;
    if let Some(action) = node.hold(pod, pace) {
        return Ok((Stage::Waiting(pod_status::CREATING, None), action));
    }
    if !node.is_lenient
        && let Some((reason, message)) = pod_inputs::first_missing(pod, spec, node).await?
    {
        return Ok((Stage::Waiting(reason, Some(message)), look_again(pod)));
    }
    let restart_policy = spec.restart_policy.as_deref();
    let is_task = is_of_job(pod) || (restart_policy != Some("Always") && pod.annotations().contains_key(HOOK));
    Ok(match pace {
        Pace::Fail if restart_policy == Some("Never") => (Stage::Ended(1), Action::await_change()),
        Pace::Fail => {
            let restarts = age(pod).as_secs().min(MOST_RESTARTS);
            let again = if restarts < MOST_RESTARTS { look_again(pod) } else { Action::await_change() };
            (Stage::Crashing(restarts), again)
        }
        _ if is_task => (Stage::Ended(0), Action::await_change()),
        _ => (Stage::Running, Action::await_change()),
    })
}

fn is_of_job(pod: &Pod) -> bool {
    pod.owner_references().iter().any(|owner| owner.kind == "Job")
}

async fn remove(pod: &Pod, node: &Shared) -> kube::Result<Action> {
    // The Job controller keeps its finalizer on a pod until that has ended.
    if let Some(spec) = pod.spec.as_ref().filter(|_| is_of_job(pod) && !pod_status::has_ended(pod))
        && let Some(status) = pod_status::change(pod, spec, &Stage::Ended(137), false)
    {
        node.set_status(pod, status).await?;
    }
    if pod.metadata.deletion_grace_period_seconds != Some(0) {
        let this_pod = Preconditions { uid: pod.uid(), resource_version: None };
        let now = DeleteParams::default().grace_period(0).preconditions(this_pod);
        node.beside::<Pod>(pod).delete(&pod.name_any(), &now).await?;
    }
    Ok(Action::await_change())
}

/// Takes a pod that asks for a node of the user's own cluster, by a label, a GPU or another scheduler.
async fn adopt(pod: &Pod, node: &Shared) -> kube::Result<Action> {
    let is_gated = pod.spec.iter().any(|spec| spec.scheduling_gates.iter().flatten().next().is_some());
    if is_gated || pod.metadata.deletion_timestamp.is_some() {
        return Ok(Action::await_change());
    }
    if age(pod) < TIME_TO_SCHEDULE {
        return Ok(look_again(pod));
    }
    let binding = Binding {
        metadata: ObjectMeta { name: pod.metadata.name.clone(), uid: pod.uid(), ..ObjectMeta::default() },
        target: ObjectReference { kind: Some("Node".into()), name: Some(NAME.into()), ..ObjectReference::default() },
    };
    let pods = node.beside::<Pod>(pod);
    let _: serde_json::Value =
        pods.create_subresource("binding", &pod.name_any(), &PostParams::default(), &binding).await?;
    Ok(Action::await_change())
}
