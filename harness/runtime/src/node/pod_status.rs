//! A pod's status, as a kubelet writes it at each stage.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use k8s_openapi::{
    api::core::v1::{Container, ContainerStatus, Pod, PodCondition, PodSpec},
    jiff::Timestamp,
};
use serde_json::{Value, json};

use super::registration::ADDRESS;

pub const CREATING: &str = "ContainerCreating";
const CRASHING: &str = "CrashLoopBackOff";

pub enum Stage {
    /// With a reason, and perhaps a message.
    Waiting(&'static str, Option<String>),
    Running,
    /// With the number of restarts so far.
    Crashing(u64),
    /// With the exit code.
    Ended(i32),
}

fn phase(pod: &Pod) -> Option<&str> {
    pod.status.as_ref()?.phase.as_deref()
}

fn condition<'a>(pod: &'a Pod, name: &str) -> Option<&'a PodCondition> {
    pod.status.as_ref()?.conditions.iter().flatten().find(|condition| condition.type_ == name)
}

fn holds(pod: &Pod, name: &str) -> bool {
    condition(pod, name).is_some_and(|condition| condition.status == "True")
}

fn containers(pod: &Pod) -> impl Iterator<Item = &ContainerStatus> {
    pod.status.iter().flat_map(|status| status.container_statuses.iter().flatten())
}

pub fn has_ended(pod: &Pod) -> bool {
    matches!(phase(pod), Some("Succeeded" | "Failed"))
}

pub fn is_running(pod: &Pod) -> bool {
    phase(pod) == Some("Running") && containers(pod).all(|container| container.ready)
}

pub fn gates_are_open(pod: &Pod, spec: &PodSpec) -> bool {
    spec.readiness_gates.iter().flatten().all(|gate| holds(pod, &gate.condition_type))
}

/// How long a pod waited, or has waited so far, between its scheduling and the node's first status.
pub fn wait_for_node(pod: &Pod) -> Option<Duration> {
    let scheduled = condition(pod, "PodScheduled")?.last_transition_time.as_ref()?.0;
    let started = pod.status.as_ref()?.start_time.as_ref().map_or(Timestamp::now(), |time| time.0);
    started.duration_since(scheduled).try_into().ok()
}

/// The fields of the status to write, unless the pod shows this stage already.
pub fn change(pod: &Pod, spec: &PodSpec, stage: &Stage, is_ready: bool) -> Option<Value> {
    let (wanted_phase, waiting, restarts) = match stage {
        Stage::Waiting(reason, _) => ("Pending", Some(*reason), 0),
        Stage::Running => ("Running", None, 0),
        Stage::Crashing(restarts) => ("Running", Some(CRASHING), *restarts),
        Stage::Ended(0) => ("Succeeded", None, 0),
        Stage::Ended(_) => ("Failed", None, 0),
    };
    let is_shown = |container: &Container| {
        containers(pod).any(|status| {
            let reason = status.state.as_ref().and_then(|state| state.waiting.as_ref()?.reason.as_deref());
            (&status.name, Some(&status.image), reason) == (&container.name, container.image.as_ref(), waiting)
                && i64::from(status.restart_count) >= restarts.cast_signed()
        })
    };
    if phase(pod) == Some(wanted_phase) && holds(pod, "Ready") == is_ready && spec.containers.iter().all(is_shown) {
        return None;
    }

    let now = Timestamp::now().to_string();
    let has_started = !matches!(stage, Stage::Waiting(..));
    let of_init = |container: &Container| {
        let is_sidecar = container.restart_policy.as_deref() == Some("Always");
        let stage = if has_started && !is_sidecar { &Stage::Ended(0) } else { stage };
        container_status(container, stage, has_started, &now)
    };
    let is_running = matches!(stage, Stage::Running);
    let conditions = [
        ("PodScheduled", true),
        ("PodReadyToStartContainers", matches!(stage, Stage::Running | Stage::Crashing(_))),
        ("Initialized", has_started || spec.init_containers.is_none()),
        ("ContainersReady", is_running),
        ("Ready", is_ready),
    ];
    let conditions =
        conditions.into_iter().filter(|(name, wanted)| condition(pod, name).is_none() || holds(pod, name) != *wanted);
    let conditions = conditions.map(
        |(name, holds)| json!({"type": name, "status": if holds { "True" } else { "False" }, "lastTransitionTime": now}),
    );
    let start_time = pod.status.as_ref().and_then(|status| status.start_time.as_ref());
    let mut status = json!({
        "phase": wanted_phase,
        "startTime": start_time.map_or(json!(now), |time| json!(time)),
        "hostIP": ADDRESS,
        "conditions": Vec::from_iter(conditions),
        "containerStatuses": Vec::from_iter(spec.containers.iter().map(|it| container_status(it, stage, is_running, &now))),
        "initContainerStatuses": Vec::from_iter(spec.init_containers.iter().flatten().map(of_init)),
    });
    if has_started {
        status["podIP"] = json!(address(pod, spec));
    }
    Some(status)
}

fn container_status(container: &Container, stage: &Stage, is_ready: bool, now: &str) -> Value {
    let ended = |code: i32| {
        let reason = if code == 0 { "Completed" } else { "Error" };
        json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": now, "finishedAt": now}})
    };
    let (state, last_state, restarts) = match stage {
        Stage::Waiting(reason, message) => (json!({"waiting": {"reason": reason, "message": message}}), json!({}), 0),
        Stage::Running => (json!({"running": {"startedAt": now}}), json!({}), 0),
        Stage::Crashing(restarts) => (json!({"waiting": {"reason": CRASHING}}), ended(1), *restarts),
        Stage::Ended(code) => (ended(*code), json!({}), 0),
    };
    json!({
        "name": container.name,
        "image": container.image,
        "imageID": "",
        "ready": is_ready,
        "started": matches!(stage, Stage::Running),
        "restartCount": restarts,
        "state": state,
        "lastState": last_state,
    })
}

/// In kind's range for pods.
fn address(pod: &Pod, spec: &PodSpec) -> String {
    if spec.host_network == Some(true) {
        return ADDRESS.into();
    }
    let mut hasher = DefaultHasher::new();
    pod.metadata.uid.hash(&mut hasher);
    let [high, low, ..] = hasher.finish().to_le_bytes();
    format!("10.244.{high}.{}", low.clamp(2, 254))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Otherwise each write would cause the next.
    #[rstest]
    #[case(Stage::Waiting(CREATING, None), false)]
    #[case(Stage::Running, true)]
    #[case(Stage::Running, false)]
    #[case(Stage::Crashing(3), false)]
    #[case(Stage::Ended(1), false)]
    fn a_stage_is_written_once(#[case] stage: Stage, #[case] is_ready: bool) {
        let spec =
            json!({"initContainers": [{"name": "a", "image": "a"}], "containers": [{"name": "b", "image": "b"}]});
        let mut pod: Pod = serde_json::from_value(json!({"spec": spec})).unwrap();
        let spec = pod.spec.clone().unwrap();
        pod.status = serde_json::from_value(change(&pod, &spec, &stage, is_ready).unwrap()).unwrap();
        assert_eq!(change(&pod, &spec, &stage, is_ready), None);
        assert!(change(&pod, &spec, &Stage::Ended(0), false).is_some());
    }
}
