//! The findings of `live`, `clears` and `repairs` that come from comparing objects with their twins.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tfconform_format::{object::Location, provider::Role, scenario::Check};

use super::{
    classes::{Class, Comparison, Differing},
    pairs::Pairs,
    plans::{PlanDifferences, holds_back_write_only},
};
use crate::{
    judge::{Fault, Finding, Subject},
    trace::{Exchange, FreshApply, Original, StepTrace, Twins},
};

/// Whether the first fresh apply has left a difference. Only a second, with its plan, can say what that means.
pub fn needs_second_twin(steps: &[StepTrace], twins: &Twins) -> bool {
    !differences(steps, twins).is_empty()
}

pub fn findings(steps: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let Some(twins) = &step.twins else { return Vec::new() };
    let failures = twins.fresh.iter().filter_map(|fresh| fresh.failure.as_ref()).take(1).map(|failure| {
        format!("not every object was compared with a fresh create, since a second copy of the configuration could not be applied: {failure}")
    });
    twins.gaps.iter().cloned().chain(failures).map(Finding::Unchecked).chain(differences(steps, twins)).collect()
}

fn differences(steps: &[StepTrace], twins: &Twins) -> Vec<Finding> {
    let (Some(first), Some(step)) = (twins.fresh.first(), steps.last()) else { return Vec::new() };
    let pairs: Vec<Pairs> = twins.fresh.iter().map(|fresh| Pairs::of(&twins.originals, fresh)).collect();
    let mut writes: HashMap<Location, Vec<&Exchange>> = HashMap::new();
    let all_writes = || steps.iter().flat_map(StepTrace::exchanges).chain(&first.writes).filter(|write| write.wrote());
    all_writes().for_each(|write| writes.entry(write.location.identity()).or_default().push(write));
    let managers: HashSet<&str> = all_writes().map(|write| write.manager.as_str()).collect();
    let is_complete = |owner: &Option<String>| {
        let has = |fresh: &FreshApply| {
            owner.as_ref().map_or(fresh.failure.is_none(), |owner| fresh.completed.contains(owner))
        };
        twins.fresh.iter().all(has) && !owner.as_ref().is_some_and(|owner| twins.manifests.contains(owner))
    };

    let mut found = Vec::new();
    for (index, original) in twins.originals.iter().enumerate().filter(|(_, original)| is_complete(&original.owner)) {
        let (Some(now), Some(twin)) = (&original.now, pairs[0].twin(index)) else {
            found.extend(unmatched(original, pairs[0].twins[index].is_some()));
            continue;
        };
        let owner = original.owner.as_deref().unwrap_or_default();
        let [own, fresh] =
            [step.plan(), twins.fresh.last().and_then(|fresh| fresh.plan.as_ref())].map(|plan| plan?.change(owner));
        let ignored =
            own.and_then(|change| twins.ignore_changes.get(&format!("{}.{}", change.resource_type, change.name)));
        let comparison = Comparison {
            original,
            now,
            twin,
            second: pairs.get(1).and_then(|pairs| pairs.twin(index)),
            managers: &managers,
            plans: PlanDifferences::of(own, fresh, ignored.map_or(&[], Vec::as_slice)),
            reads_data: twins.reads_data,
            holds_back_write_only: own.is_some_and(|change| holds_back_write_only(change, &step.files)),
            files: step.files.values().map(String::as_str).collect(),
            writes: writes.get(&original.location.identity()).cloned().unwrap_or_default(),
        };
        found.extend(comparison.fields().into_iter().map(|field| of_field(original, field)));
    }
    for made in pairs[0].unpaired.iter().filter(|made| is_complete(&made.owner)) {
        let sibling =
            twins.originals.iter().find(|original| original.owner == made.owner && original.history_word.is_some());
        let text = format!("{} does not exist, but a fresh create makes it", made.location);
        found.push(of_object(Check::Live, &made.location, &made.owner, text, sibling));
    }
    found
}

/// An original that exists and has no twin, or the other way round.
fn unmatched(original: &Original, has_twin: bool) -> Option<Finding> {
    let location = &original.location;
    let (check, text) = match (original.now.is_some(), has_twin) {
        (true, _) if original.role == Role::Ordinary => {
            (Check::Live, "is still there, but a fresh create does not make it")
        }
        (false, true) if original.deleted_outside => (Check::Repairs, "was deleted from outside, and is not put back"),
        (false, true) => (Check::Live, "does not exist, but a fresh create makes it"),
        _ => return None,
    };
    Some(of_object(check, location, &original.owner, format!("{location} {text}"), Some(original)))
}

fn of_object(
    check: Check,
    location: &Location,
    owner: &Option<String>,
    text: String,
    template: Option<&Original>,
) -> Finding {
    match template.and_then(|original| original.history_word.as_ref()).filter(|_| check == Check::Live) {
        Some(word) => {
            Finding::Unchecked(format!("{text}; that is no failure, since its template may use `{}`", word.trim()))
        }
        None => Finding::Fault(fault(check, location, owner, text)),
    }
}

fn fault(check: Check, location: &Location, owner: &Option<String>, text: String) -> Fault {
    let subject = Subject::Resource(owner.clone().unwrap_or(location.to_string()));
    Fault::new(check, subject, text).with(owner).with([location])
}

fn of_field(original: &Original, Differing { path, is_order, now, fresh, before, class }: Differing) -> Finding {
    let location = &original.location;
    let shown = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), Value::to_string);
    let field = format!("{location}: {}{path}", if is_order { "the order of " } else { "" });
    let fresh = fresh.map_or("leaves it out".to_owned(), |value| format!("makes it {value}"));
    let (check, history) = match class {
        // Its value may differ from run to run.
        Class::Undecided(reason) => {
            return Finding::Unchecked(format!(
                "{field} differs from a fresh create; that is no failure, since {reason}"
            ));
        }
        Class::Fails(check @ Check::Clears) => (check, "the plan kept the old value".to_owned()),
        Class::Fails(check @ Check::Repairs) => (check, "it was changed from outside, and is not put back".to_owned()),
        Class::Fails(check) => (check, format!("before this apply it was {}", shown(&before))),
    };
    let text = format!("{field} is {}, but a fresh create {fresh}; {history}", shown(&now));
    let fault = fault(check, location, &original.owner, text).with([&path]);
    Finding::Fault(Fault { field: (!is_order).then(|| (location.clone(), path, now)), ..fault })
}
