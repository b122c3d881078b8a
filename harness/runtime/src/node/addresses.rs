//! The load balancer's part: an address and a host name for each LoadBalancer Service and each Ingress.

use std::{net::IpAddr, sync::Arc};

use k8s_openapi::{
    NamespaceResourceScope,
    api::{core::v1::Service, networking::v1::Ingress},
};
use kube::{Resource, ResourceExt, runtime::controller::Action};
use serde::de::DeserializeOwned;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::reconcile::Shared;

pub async fn of_service(service: Arc<Service>, node: Arc<Shared>) -> kube::Result<Action> {
    let has_one = service.status.iter().flat_map(|it| &it.load_balancer).any(|it| it.ingress.is_some());
    match service.spec.as_ref().filter(|spec| spec.type_.as_deref() == Some("LoadBalancer") && !has_one) {
        Some(spec) => assign(&*service, spec.load_balancer_ip.as_ref().and_then(|it| it.parse().ok()), &node).await,
        None => Ok(Action::await_change()),
    }
}

pub async fn of_ingress(ingress: Arc<Ingress>, node: Arc<Shared>) -> kube::Result<Action> {
    let has_one = ingress.status.iter().flat_map(|it| &it.load_balancer).any(|it| it.ingress.is_some());
    if has_one { Ok(Action::await_change()) } else { assign(&*ingress, None, &node).await }
}

/// The address follows from the object's name, so each run gets the same. Both it and the host name are reserved, and
/// reach nothing.
async fn assign<K>(object: &K, wanted: Option<IpAddr>, node: &Shared) -> kube::Result<Action>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + DeserializeOwned,
{
    if let Some(action) = node.hold(object, node.paces(object).addresses) {
        return Ok(action);
    }
    let digest = Sha256::digest(object.name_any());
    let address = wanted.unwrap_or([198, 51, 100, digest[0].clamp(1, 254)].into());
    let entry = json!({"ip": address, "hostname": format!("lb-{}.tfconform.invalid", hex::encode(&digest[..4]))});
    node.set_status(object, json!({"loadBalancer": {"ingress": [entry]}})).await?;
    Ok(Action::await_change())
}
