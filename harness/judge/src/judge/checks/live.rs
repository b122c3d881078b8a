//! `live` for manifests, which the API server's dry runs judge, and for objects that an apply deleted, or should have.
//! Every other object is held to its twin, in [`crate::judge::twin`].

use tfconform_base::json::{Difference, FieldPath};
use tfconform_format::{
    provider::Role,
    scenario::{Action, Check},
};

use super::destroys::survivors;
use crate::{
    judge::{Fault, Finding, fields},
    trace::{DryRun, Object, StepKind, StepTrace, Verb},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let is_deleted =
        |owner: Option<&str>| owner.and_then(|owner| step.plan()?.change(owner)).is_some_and(|change| change.deletes());
    let survivors = if step.kind == StepKind::Apply { survivors(step, Check::Live, is_deleted) } else { Vec::new() };
    step.dry_runs.iter().flat_map(of_manifest).chain(survivors).chain(doomed(step)).map(Finding::Fault).collect()
}

fn of_manifest(DryRun { name, address, objects, leftovers, computed_fields }: &DryRun) -> Vec<Fault> {
    let fault = |text: String| Fault::of_resource(Check::Live, address, format!("{name}: {text}"));
    let Some((live, plain)) = objects else { return vec![fault("its object does not exist".into())] };
    let is_computed = |path: &FieldPath| {
        let path = path.to_string();
        computed_fields
            .iter()
            .filter_map(|field| path.strip_prefix(field))
            .any(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let describe = |Difference { path, left, right }| {
        let text = match (left, right) {
            (Some(live), Some(plain)) => format!("{path} is {live}, but a plain client would make it {plain}"),
            (Some(live), None) => format!("{path} is {live}, but a plain client would not have it"),
            (None, plain) => format!("{path} is missing; a plain client would make it {}", plain.unwrap_or_default()),
        };
        fault(text).with([path])
    };
    let differences = fields::differences(live, plain).into_iter();
    let leftovers = leftovers.iter().map(|(path, value)| {
        fault(format!("{path} is still {value}, but the manifest no longer declares it")).with([path])
    });
    differences.filter(|difference| !is_computed(&difference.path)).map(describe).chain(leftovers).collect()
}

/// The objects that an apply has just "created", and that the server is deleting. The provider wrote to the old object
/// before that had gone, so the new one goes with it.
fn doomed(step: &StepTrace) -> Vec<Fault> {
    let Some((objects, plan)) = step.objects.as_ref().zip(step.plan()).filter(|_| step.succeeded()) else {
        return Vec::new();
    };
    let describe = |object: &Object| {
        let Object { location, owner, .. } = object;
        let address = owner.as_deref().filter(|_| object.terminating && object.role != Role::Ignored)?;
        let last_write = step.exchanges().filter(|write| write.wrote() && write.location.same_object(location)).last();
        let has_other = objects.after.iter().any(|other| other.owner == *owner && !other.terminating);
        let is_wanted = last_write.is_some_and(|write| write.verb != Verb::Delete) || !has_other;
        let text = format!("{location} of {address} is still being deleted, so nothing will be left of it");
        (is_wanted && matches!(plan.change(address)?.action(), Action::Create | Action::Replace))
            .then(|| Fault::of_resource(Check::Live, address, text).with([location]))
    };
    objects.after.iter().filter_map(describe).collect()
}
