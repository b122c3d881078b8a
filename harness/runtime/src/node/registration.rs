//! The Node object.

use k8s_openapi::{api::core::v1::Node, jiff::Timestamp};
use kube::{
    Api, Client, ResourceExt,
    api::{Patch, PatchParams, PostParams},
};
use serde_json::json;

use super::{Duties, reconcile::MANAGER};

pub const NAME: &str = "tfconform-node";
/// In a range that is reserved for documentation, so that it reaches nothing.
pub const ADDRESS: &str = "192.0.2.1";
/// Tells a node that resumes what the first one did.
const LENIENT: &str = "tfconform.invalid/lenient";

pub async fn register(client: &Client, duties: Duties) -> kube::Result<()> {
    let version = client.apiserver_version().await?.git_version;
    // Nothing runs, so runs must never compete for room.
    let room = json!({"cpu": "100k", "memory": "1Pi", "ephemeral-storage": "1Pi", "pods": "100k"});
    let now = Timestamp::now().to_string();
    let node = json!({
        "metadata": {
            "name": NAME,
            "annotations": {LENIENT: (duties == Duties::Lenient).to_string()},
            "labels": {
                "kubernetes.io/hostname": NAME,
                "kubernetes.io/os": "linux",
                "kubernetes.io/arch": "amd64",
                "beta.kubernetes.io/os": "linux",
                "beta.kubernetes.io/arch": "amd64",
                "node-role.kubernetes.io/control-plane": "",
            },
        },
        "spec": {"podCIDR": "10.244.0.0/16"},
        "status": {
            "capacity": room,
            "allocatable": room,
            "addresses": [{"type": "InternalIP", "address": ADDRESS}, {"type": "Hostname", "address": NAME}],
            "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "lastTransitionTime": now}],
            "nodeInfo": {
                "architecture": "amd64",
                "operatingSystem": "linux",
                "osImage": "simulated",
                "kernelVersion": "simulated",
                "containerRuntimeVersion": "simulated://1",
                "kubeletVersion": version,
            },
        },
    });
    let nodes = Api::<Node>::all(client.clone());
    let manager = PostParams { field_manager: Some(MANAGER.into()), ..PostParams::default() };
    nodes.create(&manager, &serde_json::from_value(node).map_err(kube::Error::SerdeError)?).await?;
    // The server taints each new node as not ready. A Node that a scenario makes stays so, and gets no pods.
    nodes.patch(NAME, &PatchParams::default(), &Patch::Merge(json!({"spec": {"taints": null}}))).await.map(drop)
}

/// The duties of the node that this cluster was started with.
pub async fn duties(client: &Client) -> kube::Result<Duties> {
    Ok(match Api::<Node>::all(client.clone()).get_opt(NAME).await? {
        None => Duties::Addresses,
        Some(node) if node.annotations().get(LENIENT).is_some_and(|value| value == "true") => Duties::Lenient,
        Some(_) => Duties::LikeKind,
    })
}
