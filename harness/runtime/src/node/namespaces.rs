//! Finishes the deletion of a namespace that waits for a server which no pod here really runs.
//!
//! The namespace controller empties a namespace, but never lets it go while an APIService does not answer, or while a
//! conversion webhook keeps it from listing a kind.

use std::sync::Arc;

use k8s_openapi::{
    api::core::v1::{Namespace, NamespaceSpec},
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, PostParams},
    runtime::controller::Action,
};

use super::reconcile::{Shared, look_again};

pub async fn finish_deletion(namespace: Arc<Namespace>, node: Arc<Shared>) -> kube::Result<Action> {
    let holds = |name: &str| {
        let mut conditions = namespace.status.iter().flat_map(|status| status.conditions.iter().flatten());
        conditions.any(|condition| condition.type_ == name && condition.status == "True")
    };
    let cannot_list = holds("NamespaceDeletionContentFailure");
    let is_held = namespace.spec.as_ref().is_some_and(|spec| spec.finalizers.is_some());
    if !is_held || holds("NamespaceContentRemaining") || !(cannot_list || holds("NamespaceDeletionDiscoveryFailure")) {
        return Ok(Action::await_change());
    }
    let name = namespace.name_any();
    if cannot_list && !delete_unconverted(&node.client, &name).await? {
        return Ok(look_again(&*namespace));
    }
    let finalized = Namespace { spec: Some(NamespaceSpec { finalizers: None }), ..Namespace::clone(&namespace) };
    let namespaces = Api::<Namespace>::all(node.client.clone());
    namespaces.replace_subresource("finalize", &name, &PostParams::default(), &finalized).await?;
    Ok(Action::await_change())
}

/// Deletes the objects of each kind that has a conversion webhook, at the version in which they are stored. Says
/// whether there is such a kind, and none of its objects was left.
async fn delete_unconverted(client: &Client, namespace: &str) -> kube::Result<bool> {
    let (mut kinds, mut left) = (0, 0);
    for crd in Api::<CustomResourceDefinition>::all(client.clone()).list(&ListParams::default()).await? {
        let spec = crd.spec;
        let converts = spec.scope == "Namespaced" && spec.conversion.is_some_and(|it| it.strategy == "Webhook");
        let Some(stored) = spec.versions.iter().find(|version| converts && version.storage) else { continue };
        let kind = GroupVersionKind::gvk(&spec.group, &stored.name, &spec.names.kind);
        let resource = ApiResource::from_gvk_with_plural(&kind, &spec.names.plural);
        let objects = Api::<DynamicObject>::namespaced_with(client.clone(), namespace, &resource);
        let deleted = objects.delete_collection(&DeleteParams::default(), &ListParams::default()).await?;
        (kinds, left) = (kinds + 1, left + deleted.left().map_or(0, |list| list.items.len()));
    }
    Ok(kinds > 0 && left == 0)
}
