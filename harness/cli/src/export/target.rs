//! Names the object of a step. A script cannot watch which object a resource makes, so that is read from its text.

use serde_json::{Value, json};
use tfconform_base::Result;
use tfconform_format::{
    object::ObjectRef,
    program::{Configuration, Target},
    provider::Rendering,
};

use super::script::cannot;

const BUILT_IN_KINDS: [(&str, &str); 10] = [
    ("v1", "ConfigMap Endpoints LimitRange Namespace PersistentVolume PersistentVolumeClaim Pod ReplicationController"),
    ("v1", "ResourceQuota Secret Service ServiceAccount"),
    ("apps/v1", "DaemonSet Deployment StatefulSet"),
    ("autoscaling/v2", "HorizontalPodAutoscaler"),
    ("batch/v1", "CronJob Job"),
    ("networking.k8s.io/v1", "Ingress IngressClass NetworkPolicy"),
    ("policy/v1", "PodDisruptionBudget"),
    ("rbac.authorization.k8s.io/v1", "ClusterRole ClusterRoleBinding Role RoleBinding"),
    ("scheduling.k8s.io/v1", "PriorityClass"),
    ("storage.k8s.io/v1", "CSIDriver StorageClass"),
];

/// An object with only what it takes to name it.
pub fn stub(configuration: &Configuration, target: &Target) -> Result<Value> {
    let ObjectRef { api_version, kind, name, namespace } = match target {
        Target::Object { object, .. } => object.clone(),
        Target::MadeBy(address) => made_by(configuration, address).ok_or_else(|| {
            cannot(format!("a script cannot tell which object {address} makes; name it as {{apiVersion, kind, name}}"))
        })?,
    };
    Ok(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}}))
}

/// A typed resource's id is its object's name, after its namespace.
pub fn import_id(rendering: Rendering<'_>, configuration: &Configuration, address: &str) -> Result<String> {
    let object = made_by(configuration, address)
        .ok_or_else(|| cannot(format!("a script cannot tell the id of {address}; give an `id`")))?;
    let ObjectRef { name, namespace, .. } = rendering.reference(&object);
    Ok(namespace.map_or(name.clone(), |namespace| format!("{namespace}/{name}")))
}

fn made_by(configuration: &Configuration, address: &str) -> Option<ObjectRef> {
    let resource_type = tfconform_format::hcl::Address::parse(address)?.resource_type()?;
    let mut kinds =
        BUILT_IN_KINDS.iter().flat_map(|(version, kinds)| kinds.split(' ').map(move |kind| (*version, kind)));
    let (api_version, kind) =
        kinds.find(|(_, kind)| kind.to_lowercase() == tfconform_format::object::kind_in(resource_type))?;
    let (name, namespace) = configuration.sources().find_map(|source| source.outline.object_name(address))?;
    let namespace = namespace.map(str::to_owned);
    Some(ObjectRef { api_version: api_version.into(), kind: kind.into(), name: name.into(), namespace })
}
