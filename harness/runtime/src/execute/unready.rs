//! For `waits`: the objects that an apply was to wait for, and that are not ready at its end.

use tfconform_base::Result;
use tfconform_format::object::ObjectRef;
use tfconform_judge::trace::{StepTrace, Unready, Verb};

use super::{
    context::Context,
    inventory::profiles,
    ownership::Ownership,
    readiness::{self, Readiness},
    settling,
};
use crate::{cluster::Nodes, session::Session};

/// To be called as soon as the apply has ended.
pub async fn unready(context: &Context<'_>, session: &Session<'_>, step: &StepTrace) -> Result<Vec<Unready>> {
    // Where objects are ready within moments, only chance would decide whether a provider that does not wait is caught.
    let lease = context.job.lease;
    let has_real_pods = context.job.scenario.requires.controllers == Some(true) && lease.cluster().nodes == Nodes::Real;
    if !(lease.holds_back() || has_real_pods) || !step.succeeded() {
        return Ok(Vec::new());
    }
    let (profiles, mut found) = (profiles(session), Vec::new());
    let ownership = Ownership::of(session.workspace.state()?, &profiles);
    for location in settling::written(step.exchanges()) {
        let found_live = readiness::of(context.api(), &location).await?;
        let Some((live, _)) = found_live.filter(|(_, readiness)| *readiness != Readiness::Ready) else { continue };
        let Some((instance, profile)) = ownership.owner(&live) else { continue };
        let is_create =
            step.exchanges().any(|write| write.verb == Verb::Create && write.location.same_object(&location));
        let kind = ObjectRef::of(&live).kind;
        let mut waits = profile.waits.iter();
        let wait = waits.find(|wait| wait.applies(instance.resource_type, instance.attributes, &kind, is_create));
        if let Some(wait) = wait
            && !(wait.allows_unavailable && readiness::has_its_minimum(context.api(), &live).await?)
        {
            found.push(Unready { address: instance.address.clone(), location });
        }
    }
    Ok(found)
}
