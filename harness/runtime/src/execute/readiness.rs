//! Whether the controllers and the node have made an object ready.

use k8s_openapi::{
    api::{
        apps::v1::{DaemonSet, Deployment, ReplicaSet, StatefulSet},
        batch::v1::Job,
        core::v1::{PersistentVolume, PersistentVolumeClaim, Pod, ReplicationController, ResourceQuota, Service},
        networking::v1::Ingress,
    },
    apimachinery::pkg::{apis::meta::v1::ObjectMeta, util::intstr::IntOrString},
};
use kube::{ResourceExt, api::ListParams};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::object::Location;

use crate::cluster::{Api, find};

const REVISION: &str = "deployment.kubernetes.io/revision";

#[derive(Debug, Clone, PartialEq)]
pub enum Readiness {
    /// Or there is nothing to wait for, as with a paused Deployment.
    Ready,
    /// Its controller has yet to look at its last change.
    Unseen,
    /// It waits for a load balancer.
    NoAddress,
    /// It waits for pods, or for a volume.
    Unready,
}

type Rule = fn(&Value) -> Option<Readiness>;

fn rule(location: &Location) -> Option<Rule> {
    Some(match (location.group.as_str(), location.plural.as_str()) {
        ("apps", "deployments") => |it| typed(it, deployment),
        ("apps", "statefulsets") => |it| typed(it, stateful_set),
        ("apps", "daemonsets") => |it| typed(it, |set| daemon_set(set, false)),
        ("apps", "replicasets") => |it| typed(it, replica_set),
        ("batch", "jobs") => |it| typed(it, job),
        ("networking.k8s.io" | "extensions", "ingresses") => |it| typed(it, ingress),
        ("", "replicationcontrollers") => |it| typed(it, replication_controller),
        ("", "pods") => |it| typed(it, pod),
        ("", "services") => |it| typed(it, service),
        ("", "persistentvolumeclaims") => |it| typed(it, claim),
        ("", "persistentvolumes") => |it| typed(it, volume),
        ("", "resourcequotas") => |it| typed(it, quota),
        _ => return None,
    })
}

/// Whether objects of this kind become ready only through a controller or a node.
pub fn applies_to(location: &Location) -> bool {
    rule(location).is_some()
}

/// The live object and its readiness. `None` if it is gone or going, or if its kind has no readiness.
pub async fn of(api: &Api, location: &Location) -> Result<Option<(Value, Readiness)>> {
    let Some(rule) = rule(location) else { return Ok(None) };
    let live = api.get(&location.with_subresource(None)).await?;
    Ok(live.filter(|live| live["metadata"]["deletionTimestamp"].is_null()).map(|live| {
        let readiness = rule(&live).unwrap_or(Readiness::Ready);
        (live, readiness)
    }))
}

/// Whether a workload has as many new pods ready as its `maxUnavailable` asks for. Some waits end at that point.
pub async fn has_its_minimum(api: &Api, live: &Value) -> Result<bool> {
    if live["kind"] == "DaemonSet" {
        return Ok(typed(live, |set| daemon_set(set, true)) == Some(Readiness::Ready));
    }
    let Ok(deployment) = serde_json::from_value::<Deployment>(live.clone()) else { return Ok(false) };
    let sets = kube::Api::<ReplicaSet>::namespaced(api.client(), &deployment.namespace().unwrap_or_default());
    let sets = find("the list of ReplicaSets", sets.list(&ListParams::default())).await?;
    let is_own =
        |set: &&ReplicaSet| set.owner_references().iter().any(|it| Some(&it.uid) == deployment.metadata.uid.as_ref());
    let own = sets.iter().flatten().filter(is_own);
    let newest = own.max_by_key(|set| set.annotations().get(REVISION).and_then(|number| number.parse::<u64>().ok()));
    let ready = newest.and_then(|set| set.status.as_ref()?.ready_replicas).unwrap_or(0);
    let spec = deployment.spec.unwrap_or_default();
    let (wanted, rolling) = (spec.replicas.unwrap_or(1), spec.strategy.and_then(|it| it.rolling_update));
    Ok(ready >= wanted - share(rolling.and_then(|it| it.max_unavailable), wanted, f64::floor))
}

fn share(part: Option<IntOrString>, whole: i32, round: fn(f64) -> f64) -> i32 {
    match part {
        Some(IntOrString::Int(count)) => count,
        Some(IntOrString::String(percent)) => {
            round(percent.trim_end_matches('%').parse().unwrap_or(0.0) * f64::from(whole) / 100.0) as i32
        }
        None => 0,
    }
}

fn typed<K: DeserializeOwned>(object: &Value, rule: impl Fn(K) -> Option<Readiness>) -> Option<Readiness> {
    // k8s-openapi refuses another API version of the kind, though its status is the same.
    let mut object = object.clone();
    object.as_object_mut()?.shift_remove("apiVersion");
    rule(serde_json::from_value(object).ok()?)
}

fn ready_if(holds: bool, otherwise: Readiness) -> Option<Readiness> {
    Some(if holds { Readiness::Ready } else { otherwise })
}

fn workload(metadata: &ObjectMeta, observed: Option<i64>, has_its_pods: bool) -> Option<Readiness> {
    if observed < metadata.generation { Some(Readiness::Unseen) } else { ready_if(has_its_pods, Readiness::Unready) }
}

fn deployment(it: Deployment) -> Option<Readiness> {
    let (spec, status) = (it.spec?, it.status.unwrap_or_default());
    let counts = [status.replicas, status.updated_replicas, status.ready_replicas].map(|count| count.unwrap_or(0));
    let is_rolled_out = counts[0] == counts[1] && counts[2] >= spec.replicas.unwrap_or(1);
    workload(&it.metadata, status.observed_generation, is_rolled_out || spec.paused == Some(true))
}

fn stateful_set(it: StatefulSet) -> Option<Readiness> {
    let (spec, status) = (it.spec?, it.status.unwrap_or_default());
    let (wanted, strategy) = (spec.replicas.unwrap_or(1), spec.update_strategy.unwrap_or_default());
    let to_update = wanted - strategy.rolling_update.and_then(|it| it.partition).unwrap_or(0);
    let is_rolled_out =
        status.ready_replicas.unwrap_or(0) >= wanted && status.updated_replicas.unwrap_or(0) >= to_update;
    workload(&it.metadata, status.observed_generation, is_rolled_out || strategy.type_.as_deref() == Some("OnDelete"))
}

fn daemon_set(it: DaemonSet, allows_unavailable: bool) -> Option<Readiness> {
    let (strategy, status) = (it.spec?.update_strategy.unwrap_or_default(), it.status.unwrap_or_default());
    let wanted = status.desired_number_scheduled;
    let spare = strategy.rolling_update.and_then(|it| it.max_unavailable).filter(|_| allows_unavailable);
    let is_rolled_out = status.number_ready >= wanted - share(spare, wanted, f64::ceil)
        && status.updated_number_scheduled.unwrap_or(0) >= wanted;
    workload(&it.metadata, status.observed_generation, is_rolled_out || strategy.type_.as_deref() == Some("OnDelete"))
}

fn replica_set(it: ReplicaSet) -> Option<Readiness> {
    let status = it.status.unwrap_or_default();
    workload(&it.metadata, status.observed_generation, status.ready_replicas.unwrap_or(0) >= it.spec?.replicas?)
}

fn replication_controller(it: ReplicationController) -> Option<Readiness> {
    let status = it.status.unwrap_or_default();
    workload(&it.metadata, status.observed_generation, status.ready_replicas.unwrap_or(0) >= it.spec?.replicas?)
}

fn job(it: Job) -> Option<Readiness> {
    let (spec, status) = (it.spec?, it.status.unwrap_or_default());
    let is_idle = spec.suspend == Some(true) || spec.parallelism == Some(0) || spec.managed_by.is_some();
    let mut conditions = status.conditions.iter().flatten().filter(|condition| condition.status == "True");
    let has_ended = conditions.any(|condition| ["Complete", "Failed"].contains(&condition.type_.as_str()));
    ready_if(has_ended || is_idle, Readiness::Unready)
}

fn pod(it: Pod) -> Option<Readiness> {
    ready_if(it.status?.phase? != "Pending", Readiness::Unready)
}

fn service(it: Service) -> Option<Readiness> {
    let spec = it.spec?;
    let needs_none = spec.type_? != "LoadBalancer" || spec.external_ips.is_some();
    ready_if(needs_none || it.status?.load_balancer?.ingress.is_some(), Readiness::NoAddress)
}

fn ingress(it: Ingress) -> Option<Readiness> {
    ready_if(it.status?.load_balancer?.ingress.is_some(), Readiness::NoAddress)
}

fn claim(it: PersistentVolumeClaim) -> Option<Readiness> {
    ready_if(it.status?.phase? != "Pending", Readiness::Unready)
}

fn volume(it: PersistentVolume) -> Option<Readiness> {
    ready_if(it.status?.phase? != "Pending", Readiness::Unseen)
}

fn quota(it: ResourceQuota) -> Option<Readiness> {
    ready_if(it.status.and_then(|status| status.hard) == it.spec?.hard, Readiness::Unseen)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case("deployments", json!({}), json!({}), Readiness::Unseen)]
    #[case("deployments", json!({}), json!({"observedGeneration": 2, "replicas": 2, "updatedReplicas": 1, "readyReplicas": 1}), Readiness::Unready)]
    #[case("deployments", json!({}), json!({"observedGeneration": 2, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1}), Readiness::Ready)]
    #[case("deployments", json!({"paused": true}), json!({"observedGeneration": 2}), Readiness::Ready)]
    #[case("statefulsets", json!({}), json!({"observedGeneration": 2, "readyReplicas": 1}), Readiness::Unready)]
    #[case("statefulsets", json!({"updateStrategy": {"rollingUpdate": {"partition": 1}}}), json!({"observedGeneration": 2, "readyReplicas": 1}), Readiness::Ready)]
    #[case("daemonsets", json!({}), json!({"observedGeneration": 2, "desiredNumberScheduled": 1, "updatedNumberScheduled": 1}), Readiness::Unready)]
    #[case("daemonsets", json!({}), json!({"observedGeneration": 2}), Readiness::Ready)]
    fn a_workload_is_ready_when_its_rollout_can_go_no_further(
        #[case] plural: &str,
        #[case] spec: Value,
        #[case] status: Value,
        #[case] readiness: Readiness,
    ) {
        let rule = rule(&Location::parse(&format!("/apis/apps/v1/{plural}")).unwrap()).unwrap();
        assert_eq!(rule(&json!({"metadata": {"generation": 2}, "spec": spec, "status": status})), Some(readiness));
    }
}
