//! `webhook`: registers the harness's admission webhook for a kind, and tells it what to do.

use std::{collections::BTreeSet, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{ObjectMeta, PostParams};
use serde_json::{Value, json};
use tfconform_base::{Context as _, Error, Result};
use tfconform_format::{
    object::{Location, ObjectRef},
    program::{Admission, Webhook},
};

use crate::{
    cluster::{Api, ask},
    execute::{context::Context, inventory::Inventory},
    webhook::{Registration, mutated},
};

const ACTIVE_LIMIT: Duration = Duration::from_secs(30);

pub async fn set(context: &Context<'_>, inventory: &mut Inventory, webhook: &Webhook) -> Result<()> {
    let Some(registration) = &context.job.lease.webhooks else { return Ok(()) };
    let rendering = context.rendering();
    let admission = webhook.admission.as_ref().map(|admission| match admission {
        Admission::Deny(message) => Admission::Deny(rendering.text(message)),
        Admission::Patch(patch) => {
            serde_json::from_value(rendering.value(&json!(patch))).map_or(admission.clone(), Admission::Patch)
        }
    });
    if let Some(kind) = webhook.kind.as_ref().filter(|kind| !registration.hooks().called.contains(&probe_path(kind))) {
        register(context, registration, kind).await?;
    }

    // An object has the marks of the old webhook, and a fresh create will have those of the new one.
    let mut hooks = registration.hooks();
    let is_meant = |kind: &str| webhook.kind.as_ref().is_none_or(|own| own == kind);
    let held = inventory.held().filter_map(|entry| Some((entry.location.clone(), entry.live.clone()?)));
    for (location, live) in Vec::from_iter(held.filter(|(_, live)| is_meant(&ObjectRef::of(live).kind))) {
        let coming = match &admission {
            Some(Admission::Patch(patch)) => mutated(&live, patch).ok().map(|after| (after, live.clone())),
            _ => None,
        };
        for (before, after) in hooks.changes.remove(&ObjectRef::of(&live)).into_iter().chain(coming) {
            inventory.note_outside_change(&location, before, Some(after));
        }
    }
    hooks.active.retain(|kind, _| !is_meant(kind));
    hooks.active.extend(webhook.kind.clone().zip(admission));
    Ok(())
}

fn probe_path(kind: &str) -> String {
    format!("probe/{kind}")
}

/// Returns once the API server calls the webhook. Only a call can tell, so the configuration has a second webhook that
/// a dry run sets off.
async fn register(context: &Context<'_>, registration: &Registration, kind: &str) -> Result<()> {
    let (lease, plurals) = (context.job.lease, plurals(context, kind).await?);
    let name = format!("{}-{}", lease.namespace, kind.to_lowercase());
    let webhook = |title: &str, path: &str, resources: Value, selector: Value| {
        let bundle = BASE64_STANDARD.encode(&registration.certificate);
        json!({
            "name": format!("{title}.tfconform.invalid"),
            "clientConfig": {"url": format!("{}/{path}", registration.url), "caBundle": bundle},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources}],
            "objectSelector": selector,
            // It is called for the objects of other runs too, and on a cluster that is kept after we have gone.
            "failurePolicy": "Ignore",
            "timeoutSeconds": 30,
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        })
    };
    let webhooks = [
        webhook("webhook", kind, json!(plurals), json!({})),
        webhook("probe", &probe_path(kind), json!(["configmaps"]), json!({"matchLabels": {"probe": lease.namespace}})),
    ];
    let place = Location::cluster_scoped("admissionregistration.k8s.io", "mutatingwebhookconfigurations", &name);
    let object = json!({"metadata": {"name": name}, "webhooks": webhooks});
    lease.owner.create(&place, object, "tfconform", "cannot register the webhook".into()).await?;

    let labels = Some([("probe".to_owned(), lease.namespace.clone())].into());
    let probe = ConfigMap {
        metadata: ObjectMeta { name: Some(name), labels, ..ObjectMeta::default() },
        ..ConfigMap::default()
    };
    let (maps, dry_run) = (
        kube::Api::namespaced(context.api().client(), &lease.namespace),
        PostParams { dry_run: true, field_manager: None },
    );
    Api::wait(ACTIVE_LIMIT, "the API server did not reach the harness's webhook", || async {
        let _ = ask("a dry run", maps.create(&dry_run, &probe)).await?;
        Ok(registration.hooks().called.contains(&probe_path(kind)))
    })
    .await
}

/// What the API calls the objects of a kind, in any group. A CRD that a later step brings counts too.
async fn plurals(context: &Context<'_>, kind: &str) -> Result<BTreeSet<String>> {
    let (api, program) = (context.api(), context.job.program);
    let crds = program.later_crds().map(|crd| &crd.object).chain(program.objects()).map(|crd| &crd["spec"]["names"]);
    let mut found: BTreeSet<String> = crds
        .filter(|names| names["kind"] == kind)
        .filter_map(|names| Some(names["plural"].as_str()?.to_owned()))
        .collect();
    let groups = api.client().list_api_groups().await.context("cannot list the API groups")?.groups;
    let versions = groups.into_iter().flat_map(|group| group.versions).map(|version| version.group_version);
    for api_version in std::iter::once("v1".to_owned()).chain(versions) {
        // An APIService with no server does not answer.
        let served = api.resources(&api_version).await.unwrap_or_default();
        found.extend(served.into_iter().filter(|resource| resource.kind == kind).map(|resource| resource.name));
    }
    match found.is_empty() {
        true => Err(Error::Usage(format!(
            "the webhook is for the kind {kind}, which the cluster does not serve; check the spelling"
        ))),
        false => Ok(found),
    }
}
