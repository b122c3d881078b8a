//! The provisioner's part: a default StorageClass, a volume for each of its claims, and their removal.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::{
    core::v1::{
        HostPathVolumeSource, PersistentVolume, PersistentVolumeClaim, PersistentVolumeClaimSpec, PersistentVolumeSpec,
    },
    storage::v1::StorageClass,
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{DeleteParams, ObjectMeta, PostParams},
    runtime::controller::Action,
};

use super::reconcile::{MANAGER, Shared, age, look_again};

/// The names that kind uses.
const CLASS: &str = "standard";
const PROVISIONER: &str = "rancher.io/local-path";
/// The controller manager puts this on a claim once no volume fits it, and it is time to make one.
const ASKED_OF: &str = "volume.beta.kubernetes.io/storage-provisioner";
const MADE_BY: &str = "pv.kubernetes.io/provisioned-by";
/// A configuration may be about to create the claim's volume itself.
const TIME_TO_BIND: Duration = Duration::from_secs(3);

fn manager() -> PostParams {
    PostParams { field_manager: Some(MANAGER.into()), ..PostParams::default() }
}

pub async fn add_default_class(client: &Client) -> kube::Result<()> {
    let annotations = [("storageclass.kubernetes.io/is-default-class".to_owned(), "true".to_owned())];
    let metadata =
        ObjectMeta { name: Some(CLASS.into()), annotations: Some(annotations.into()), ..ObjectMeta::default() };
    let class = StorageClass { metadata, provisioner: PROVISIONER.into(), ..StorageClass::default() };
    Api::all(client.clone()).create(&manager(), &class).await.map(drop)
}

pub async fn provision(claim: Arc<PersistentVolumeClaim>, node: Arc<Shared>) -> kube::Result<Action> {
    let is_pending =
        |spec: &&PersistentVolumeClaimSpec| spec.volume_name.is_none() && claim.metadata.deletion_timestamp.is_none();
    let Some(spec) = claim.spec.as_ref().filter(is_pending) else { return Ok(Action::await_change()) };
    let asked_of = claim.annotations().get(ASKED_OF);
    let class_name = spec.storage_class_name.as_deref().unwrap_or_default();
    if class_name.is_empty() || !(node.is_lenient || asked_of.is_some_and(|name| name == PROVISIONER)) {
        return Ok(Action::await_change());
    }
    let class = Api::<StorageClass>::all(node.client.clone()).get_opt(class_name).await?;
    if asked_of.is_none() {
        let waits_for_pod = class.as_ref().is_some_and(|it| it.volume_binding_mode.as_deref() != Some("Immediate"));
        if waits_for_pod {
            return Ok(Action::await_change());
        } else if age(&*claim) < TIME_TO_BIND {
            return Ok(look_again(&*claim));
        }
    }
    if let Some(action) = node.hold(&*claim, node.paces(&*claim).volumes) {
        return Ok(action);
    }
    match Api::all(node.client.clone()).create(&manager(), &volume_for(&claim, spec, class)).await {
        Err(kube::Error::Api(status)) if status.is_already_exists() => Ok(Action::await_change()),
        made => made.map(|_| Action::await_change()),
    }
}

fn volume_for(
    claim: &PersistentVolumeClaim,
    spec: &PersistentVolumeClaimSpec,
    class: Option<StorageClass>,
) -> PersistentVolume {
    let name = format!("pvc-{}", claim.uid().unwrap_or_default());
    let spec = PersistentVolumeSpec {
        claim_ref: Some(claim.object_ref(&())),
        capacity: spec.resources.as_ref().and_then(|resources| resources.requests.clone()),
        access_modes: spec.access_modes.clone(),
        volume_mode: spec.volume_mode.clone(),
        storage_class_name: spec.storage_class_name.clone(),
        persistent_volume_reclaim_policy: class.and_then(|class| class.reclaim_policy).or(Some("Delete".into())),
        host_path: Some(HostPathVolumeSource { path: format!("/var/local-path-provisioner/{name}"), type_: None }),
        ..PersistentVolumeSpec::default()
    };
    let annotations = Some([(MADE_BY.to_owned(), PROVISIONER.to_owned())].into());
    let metadata = ObjectMeta { name: Some(name), annotations, ..ObjectMeta::default() };
    PersistentVolume { metadata, spec: Some(spec), status: None }
}

/// Deletes a released volume whose policy says so, and touches no file. Besides its own volumes, kind deletes those
/// with a host path under `/tmp`.
pub async fn reclaim(volume: Arc<PersistentVolume>, node: Arc<Shared>) -> kube::Result<Action> {
    let is_released = volume.status.as_ref().is_some_and(|status| status.phase.as_deref() == Some("Released"));
    let is_to_delete = |spec: &PersistentVolumeSpec| {
        spec.persistent_volume_reclaim_policy.as_deref() == Some("Delete")
            && (volume.annotations().get(MADE_BY).is_some_and(|name| name == PROVISIONER)
                || spec.host_path.as_ref().is_some_and(|source| source.path.contains("/tmp/")))
    };
    if is_released && volume.metadata.deletion_timestamp.is_none() && volume.spec.as_ref().is_some_and(is_to_delete) {
        Api::<PersistentVolume>::all(node.client.clone()).delete(&volume.name_any(), &DeleteParams::default()).await?;
    }
    Ok(Action::await_change())
}
