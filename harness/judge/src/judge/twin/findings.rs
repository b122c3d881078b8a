//! The findings of `live`, `clears` and `repairs` that come from comparing objects with their twins.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;
use tfconform_format::{object::Location, provider::Role, scenario::Check};

use super::{
    classes::{Class, Comparison, Differing},
    pairs::Pairs,
};
use crate::{
    judge::{Fault, Finding, Subject},
    trace::{Exchange, FreshApply, Original, StepTrace, Twins},
};

/// The resources that differ from their first twin. Only a second, and its plan, can say what that means.
pub fn in_need_of_second_twin(steps: &[StepTrace], twins: &Twins) -> BTreeSet<String> {
    differences(steps, twins).into_iter().filter_map(|(owner, _)| owner).collect()
}

pub fn findings(steps: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let Some(twins) = &step.twins else { return Vec::new() };
    let left_out = |original: &Original| {
        let owner = original.owner.as_ref().filter(|_| original.has_history)?;
        let fresh = twins.fresh.iter().find(|fresh| !fresh.has_made(owner))?;
        let cause = fresh.failure.as_deref().unwrap_or("that did not make its resource");
        Some(Finding::Unchecked(format!("{} was not compared with a fresh create: {cause}", original.location)))
    };
    let differences = differences(steps, twins).into_iter().map(|(_, finding)| finding);
    twins.originals.iter().filter_map(left_out).chain(differences).collect()
}

/// Each comes with the resource that it is about.
fn differences(steps: &[StepTrace], twins: &Twins) -> Vec<(Option<String>, Finding)> {
    let (Some(first), Some(step)) = (twins.fresh.first(), steps.last()) else { return Vec::new() };
    let pairs: Vec<Pairs> = twins.fresh.iter().map(|fresh| Pairs::of(&twins.originals, fresh)).collect();
    let mut writes: HashMap<Location, Vec<&Exchange>> = HashMap::new();
    let all_writes = || steps.iter().flat_map(StepTrace::exchanges).chain(&first.writes).filter(|write| write.wrote());
    all_writes().for_each(|write| writes.entry(write.location.identity()).or_default().push(write));
    let managers: HashSet<&str> = all_writes().map(|write| write.manager.as_str()).collect();
    let is_compared = |owner: &Option<String>| {
        let is_made = |owner: &String| twins.fresh.iter().all(|fresh: &FreshApply| fresh.has_made(owner));
        owner.as_ref().is_some_and(|owner| is_made(owner) && !twins.manifests.contains(owner))
    };

    let mut found = Vec::new();
    for (index, original) in twins.originals.iter().enumerate().filter(|(_, original)| is_compared(&original.owner)) {
        let fresh: Vec<Value> = pairs.iter().filter_map(|pairs| pairs.twin(index)).collect();
        let own = match (&original.now, fresh.len()) {
            // Whether it is made at all differs between fresh applies.
            (_, made) if made > 0 && made < pairs.len() => continue,
            (Some(now), 1..) => {
                let writes = writes.get(&original.location.identity()).map_or(&[][..], Vec::as_slice);
                let comparison = Comparison { step, twins, original, now, fresh, managers: &managers, writes };
                comparison.fields().into_iter().map(|(field, class)| of_field(original, field, class)).collect()
            }
            (_, made) => Vec::from_iter(unmatched(twins, original, made > 0)),
        };
        found.extend(own.into_iter().map(|finding| (original.owner.clone(), finding)));
    }
    let later: Vec<HashSet<_>> =
        pairs[1..].iter().map(|pairs| pairs.unpaired.iter().map(|made| made.key()).collect()).collect();
    for made in pairs[0].unpaired.iter().filter(|made| is_compared(&made.owner)) {
        if later.iter().all(|unpaired| unpaired.contains(&made.key())) {
            let text = format!("{} does not exist, but a fresh create makes it", made.location);
            found.push((made.owner.clone(), of_object(twins, Check::Live, &made.location, &made.owner, text)));
        }
    }
    found
}

/// An original that exists and has no twin, or the other way round.
fn unmatched(twins: &Twins, original: &Original, has_twin: bool) -> Option<Finding> {
    let location = &original.location;
    let (check, text) = match (original.now.is_some(), has_twin) {
        (true, _) if original.role == Role::Ordinary => {
            (Check::Live, "is still there, but a fresh create does not make it")
        }
        (false, true) if original.deleted_outside => (Check::Repairs, "was deleted from outside, and is not put back"),
        (false, true) => (Check::Live, "does not exist, but a fresh create makes it"),
        _ => return None,
    };
    Some(of_object(twins, check, location, &original.owner, format!("{location} {text}")))
}

fn of_object(twins: &Twins, check: Check, location: &Location, owner: &Option<String>, text: String) -> Finding {
    match owner.as_ref().filter(|owner| check == Check::Live && twins.keep_history.contains(owner)) {
        Some(owner) => Finding::Unchecked(format!("{text}; that may be right, since {owner} keeps earlier values")),
        None => Finding::Fault(fault(check, location, owner, text)),
    }
}

fn fault(check: Check, location: &Location, owner: &Option<String>, text: String) -> Fault {
    let subject = Subject::Resource(owner.clone().unwrap_or(location.to_string()));
    Fault::new(check, subject, text).with(owner).with([location])
}

fn of_field(original: &Original, field: Differing, class: Class) -> Finding {
    let Differing { path, is_order, now, fresh, before, .. } = field;
    let location = &original.location;
    let shown = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), Value::to_string);
    let field = format!("{location}: {}{path}", if is_order { "the order of " } else { "" });
    let fresh = fresh.map_or("leaves it out".to_owned(), |value| format!("makes it {value}"));
    // These leave the value out, since it may differ from run to run.
    let (check, history) = match class {
        Class::Intended(reason) => {
            return Finding::Note(format!("{field} differs from a fresh create; that is no failure, since {reason}"));
        }
        Class::Undecided(reason) => {
            return Finding::Unchecked(format!(
                "{field} differs from a fresh create; that may be right, since {reason}"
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
