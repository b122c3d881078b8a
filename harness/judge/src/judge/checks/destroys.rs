//! `destroys`: after a destroy, each object that the provider created or imported is gone, or on its way out.

use std::collections::HashMap;

use tfconform_format::{provider::Role, scenario::Check};

use crate::{
    judge::{Fault, Finding, Subject},
    trace::{Object, StepKind, StepTrace},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let faults = if step.kind == StepKind::Destroy { survivors(step, Check::Destroys, |_| true) } else { Vec::new() };
    faults.into_iter().map(Finding::Fault).collect()
}

/// The objects that are still there, of those whose resource `is_deleted`. One that another resource has taken over
/// may stay.
pub fn survivors(step: &StepTrace, check: Check, is_deleted: impl Fn(Option<&str>) -> bool) -> Vec<Fault> {
    let Some(objects) = step.objects.as_ref().filter(|_| step.succeeded()) else { return Vec::new() };
    let after: HashMap<&str, &Object> = objects.after.iter().map(|object| (object.uid.as_str(), object)).collect();
    let survives = |old: &&Object| {
        let is_left = |new: &&Object| !new.terminating && (new.owner.is_none() || new.owner == old.owner);
        old.role == Role::Ordinary
            && after.get(old.uid.as_str()).is_some_and(is_left)
            && is_deleted(old.owner.as_deref())
    };
    let describe = |Object { location, owner, .. }: &Object| match owner {
        Some(address) => {
            Fault::of_resource(check, address, format!("{address} was deleted, but {location} is still there"))
        }
        None => Fault::new(
            check,
            Subject::Resource(location.to_string()),
            format!("{location} is still there: the provider created it, and did not keep it in the state"),
        ),
    };
    objects.before.iter().filter(survives).map(|object| describe(object).with([&object.location])).collect()
}
