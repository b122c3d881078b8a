//! `in-place`: nothing is replaced, unless `expect` says so.

use std::collections::HashMap;

use tfconform_format::{
    provider::Role,
    scenario::{Action, Check, Expect},
};

use super::expectation::{allowed, of_change};
use crate::{
    engine::{ResourceChange, replace_paths},
    judge::{Fault, Finding},
    trace::{Object, StepTrace},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    // A saved plan was judged when it was made.
    let planned = step.work.iter().filter_map(|work| work.plan.as_ref()).flat_map(|plan| plan.changes());
    let replaced =
        planned.filter(|change| change.action() == Action::Replace && !may(step, &change.address, Action::Replace));
    // The engine makes such a replacement itself, for `replace_triggered_by`.
    let replaced = replaced.filter(|change| change.action_reason.as_deref() != Some("replace_by_triggers"));
    replaced.map(planned_replacement).chain(recreated_objects(step)).map(Finding::Fault).collect()
}

fn may(step: &StepTrace, address: &str, action: Action) -> bool {
    let actions = step.expected.actions.as_ref().and_then(|expect| allowed(expect, address));
    actions.is_some_and(|actions| actions.contains(&action))
}

fn planned_replacement(change: &ResourceChange) -> Fault {
    let cause =
        Some(replace_paths(change).join(", ")).filter(|paths| !paths.is_empty()).or(change.action_reason.clone());
    let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
    of_change(Check::InPlace, change, format!("{} would be replaced{cause}", change.address))
}

/// Objects that have a new uid, although no resource was to be replaced.
fn recreated_objects(step: &StepTrace) -> Vec<Fault> {
    let (Some(objects), Some(plan)) = (&step.objects, step.plan()) else { return Vec::new() };
    let after: HashMap<_, _> = objects.after.iter().map(|object| (object.location.identity(), object)).collect();
    let recreated = |old: &Object| {
        let new = after.get(&old.location.identity()).filter(|new| new.uid != old.uid && !old.terminating)?;
        let (from, to) = (old.owner.as_deref()?, new.owner.as_deref().or(old.owner.as_deref())?);
        let is_spelt_out = matches!(step.expected.actions, Some(Expect::Each(_)))
            && may(step, from, Action::Delete)
            && may(step, to, Action::Create);
        let is_planned = plan.change(to).is_some_and(|change| change.action() == Action::Replace);
        if old.role == Role::Ignored
            || is_planned
            || is_spelt_out
            || [from, to].iter().any(|address| may(step, address, Action::Replace))
        {
            return None;
        }
        let how = if from == to { String::new() } else { format!(" as {to}") };
        let text = format!("{} of {from} was deleted, and created again{how}", old.location);
        Some(Fault::of_resource(Check::InPlace, from, text).with([to.to_owned(), old.location.to_string()]))
    };
    objects.before.iter().filter_map(recreated).collect()
}
