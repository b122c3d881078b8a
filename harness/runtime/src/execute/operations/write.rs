//! The steps that go behind the provider's back. A refusal here is the scenario's fault or the cluster's.

use std::{sync::atomic::Ordering, time::Duration};

use serde_json::{Value, json};
use tfconform_base::{Context as _, Result, json::items};
use tfconform_format::{
    object::{Location, ObjectRef},
    program::{Configuration, Patch, Target, Write},
};

use super::{target, user, webhook};
use crate::{
    cluster::{self, Api},
    execute::{context::Context, inventory::Inventory, settling},
    sandbox::is_built_in_finalizer,
};

const DELETION_LIMIT: Duration = Duration::from_secs(120);

pub async fn write(
    context: &Context<'_>,
    inventory: &mut Inventory,
    configuration: &Configuration,
    write: &Write,
) -> Result<()> {
    let (rendering, lease) = (context.rendering(), context.job.lease);
    match write {
        Write::Crds(crds) => {
            context.caches_are_stale.store(true, Ordering::Relaxed);
            lease.install(&Vec::from_iter(crds)).await
        }
        Write::Simulate(change) => {
            let Some(simulation) = &lease.simulation else { return Ok(()) };
            simulation.set(change.on_top_of(simulation.paces()));
            let held = inventory.held().map(|entry| entry.location.clone()).collect();
            settling::settle(lease.cluster(), held).await
        }
        Write::Webhook(change) => webhook::set(context, inventory, change).await,
        Write::User(user) => user::act_as(context, user).await,
        Write::Create { object, manager } => {
            let object = rendering.object(object);
            let location = admitted(context, context.locate(&ObjectRef::of(&object)).await?).await?;
            // A controller has made this one already, in any namespace of the run's.
            if location.is_default_account() && context.api().get(&location).await?.is_some() {
                let filled =
                    context.api().patch(&location, cluster::Patch::Merge, &object, &rendering.text(manager)).await?;
                return filled.map(drop).context(format!("the scenario cannot create {location}"));
            }
            let what = format!("the scenario cannot create {location}");
            let made = lease.owner.create(&location, object, &rendering.text(manager), what).await?;
            await_effect(context, location, &made).await
        }
        Write::Patch { target, patch, status, manager } => {
            let location = admitted(context, target::locate(context, inventory, configuration, target).await?).await?;
            let before = context.api().get(&location).await?;
            let (kind, body) = request(context, target, patch, before.as_ref());
            lease.owner.gate().admit_folder(&location, body["spec"]["hostPath"]["path"].as_str())?;
            let place = location.with_subresource(status.then_some("status"));
            let after = context.api().patch(&place, kind, &body, &rendering.text(manager)).await?;
            let after = after.context(format!("the scenario cannot patch {location}"))?;

            let (gate, uid) = (lease.owner.gate(), after["metadata"]["uid"].as_str().unwrap_or_default());
            match before {
                Some(before) => inventory.note_outside_change(&location, before, Some(after.clone())),
                // An apply creates what is missing.
                None => gate.created(location.clone(), uid),
            }
            gate.finalized(uid, items(&body["metadata"]["finalizers"]));
            await_effect(context, location, &after).await
        }
        Write::Delete(target) => {
            let location = admitted(context, target::locate(context, inventory, configuration, target).await?).await?;
            inventory.note_outside_change(&location, Value::Null, None);
            delete(context, &location).await
        }
    }
}

async fn admitted(context: &Context<'_>, location: Location) -> Result<Location> {
    context.job.lease.owner.gate().admit(&location).await?;
    context.caches_are_stale.fetch_or(location.defines_kinds(), Ordering::Relaxed);
    Ok(location)
}

async fn await_effect(context: &Context<'_>, location: Location, object: &Value) -> Result<()> {
    match location.is_crd() {
        true => cluster::crds::await_served(context.api(), object).await,
        false => settling::settle(context.job.lease.cluster(), vec![location]).await,
    }
}

fn request(context: &Context<'_>, target: &Target, patch: &Patch, live: Option<&Value>) -> (cluster::Patch, Value) {
    let rendering = context.rendering();
    let fields = match patch {
        Patch::Merge(fields) => return (cluster::Patch::Merge, rendering.value(fields)),
        Patch::Apply(fields) => fields,
    };
    let object = match target {
        Target::Object { object, .. } => rendering.reference(object),
        Target::MadeBy(_) => ObjectRef::of(live.unwrap_or(&Value::Null)),
    };
    let mut body = rendering.value(fields);
    json_patch::merge(
        &mut body,
        &json!({"apiVersion": object.api_version, "kind": object.kind, "metadata": {"name": object.name}}),
    );
    (cluster::Patch::Apply { force: true }, body)
}

async fn delete(context: &Context<'_>, location: &Location) -> Result<()> {
    let api = context.api();
    if location.is_crd() {
        return cluster::crds::remove(api, &location.name).await;
    }
    let answer = api.delete(location, None).await?.context(format!("the scenario cannot delete {location}"))?;
    // The next step must not race Kubernetes' own finalizers. Any other is the scenario's to deal with.
    if context.job.lease.cluster().cleans_up
        && items(&answer["metadata"]["finalizers"]).iter().all(is_built_in_finalizer)
    {
        let is_gone = || async {
            Ok(api.get(location).await?.is_none_or(|live| live["metadata"]["deletionTimestamp"].is_null()))
        };
        Api::wait(DELETION_LIMIT, &format!("{location} did not go"), is_gone).await?;
    }
    Ok(())
}
