//! What the upgrade did to the objects in the cluster.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;
use tfconform_format::object::Location;
use tfconform_judge::{
    judge::fields::{Field, MergeKeys, Turn, differing},
    trace::{LiveObject, Phase},
};

use super::{Rehearsal, RiskKind, assess::Evidence};

pub fn assess(evidence: Evidence<'_>, rehearsal: &mut Rehearsal) {
    let upgrade = &evidence.rehearsed.upgrade;
    let (Some(first), Some(after)) = (upgrade.objects_after(Phase::OldApply), upgrade.objects_after(Phase::NewApply))
    else {
        return;
    };
    let before = upgrade.objects_after(Phase::OldApplyAgain).unwrap_or(first);
    let (first, after) = (by_location(first), by_location(after));
    let writes = evidence.rehearsed.trace.steps.iter().flat_map(|step| step.exchanges()).filter(|write| write.wrote());
    let managers: HashSet<&str> = writes.map(|write| write.manager.as_str()).collect();
    let is_named: HashSet<String> = rehearsal.risks.iter().filter_map(|risk| risk.remark.address.clone()).collect();

    let mut found: BTreeMap<(RiskKind, &str), Vec<String>> = BTreeMap::new();
    for LiveObject { location, owner, object } in before {
        let Some(owner) = owner.as_deref() else { continue };
        let (first, after) = (first.get(location).copied(), after.get(location).copied());
        // The old release itself makes this one anew at each apply.
        let is_unstable = first.is_none_or(|first| first["metadata"]["uid"] != object["metadata"]["uid"]);
        let (kind, details) = match after.filter(|after| after["metadata"]["deletionTimestamp"].is_null()) {
            None if first.is_none() || is_forgotten(evidence, owner) => continue,
            None => (RiskKind::Deleted, vec![location.to_string()]),
            Some(after) if after["metadata"]["uid"] != object["metadata"]["uid"] && !is_unstable => {
                (RiskKind::Replaced, vec![location.to_string()])
            }
            Some(after) => {
                (RiskKind::Changed, changed_fields(location, [first.unwrap_or(object), object, after], &managers))
            }
        };
        let is_told = kind != RiskKind::Changed && is_named.contains(owner);
        if !details.is_empty() && !is_told {
            found.entry((kind, owner)).or_default().extend(details.iter().map(|it| evidence.quote(it)));
        }
    }
    for ((kind, owner), details) in found {
        let text = match kind {
            RiskKind::Deleted => "would lose an object",
            RiskKind::Replaced => "would have an object deleted and created again",
            _ => "would be changed in the cluster",
        };
        rehearsal.risks.push(evidence.risk(kind, evidence.about(owner, text, details)));
    }

    let existed: HashSet<&Location> = before.iter().map(|old| &old.location).collect();
    let was_there = |owner: &str| before.iter().any(|old| old.owner.as_deref() == Some(owner));
    for new in
        upgrade.objects_after(Phase::NewApply).into_iter().flatten().filter(|new| !existed.contains(&new.location))
    {
        if let Some(owner) = new.owner.as_deref().filter(|owner| was_there(owner) && !is_named.contains(*owner)) {
            rehearsal.notes.push(evidence.about(owner, "would make one more object", vec![new.location.to_string()]));
        }
    }
}

fn by_location(objects: &[LiveObject]) -> HashMap<&Location, &Value> {
    objects.iter().map(|live| (&live.location, &live.object)).collect()
}

/// Such a resource's objects stay in the cluster, and are no longer watched.
fn is_forgotten(evidence: Evidence<'_>, owner: &str) -> bool {
    evidence.plan(Phase::NewApply).and_then(|plan| plan.change(owner)).is_some_and(|change| change.forgets())
}

/// `first` and `before` come from two applies of the old release, or from one. What differs between those, and what
/// only a controller has written, is not the upgrade's doing.
fn changed_fields(location: &Location, [first, before, after]: [&Value; 3], providers: &HashSet<&str>) -> Vec<String> {
    if before["metadata"]["resourceVersion"] == after["metadata"]["resourceVersion"] {
        return Vec::new();
    }
    let (keys, is_secret) = (MergeKeys::of([first, before, after]), before["kind"] == "Secret");
    let (first, before, after) = (keys.fields(first), keys.fields(before), keys.fields(after));
    let unstable: Vec<_> = differing(&first, &before).collect();
    let is_others = |field: &Field| {
        let managers = field.managers.as_deref().unwrap_or_default();
        !managers.is_empty() && !managers.iter().any(|manager| providers.contains(manager.as_str()))
    };
    let describe = |place: &Vec<Turn>| {
        let (old, new) = (before.get(place), after.get(place));
        let path = &old.into_iter().chain(new).find(|field| !is_others(field))?.path;
        let is_hidden = is_secret && place.first() == Some(&Turn::Key("data".into()));
        let shown = |field: Option<&Field>| match field {
            Some(_) if is_hidden => "<secret>".to_owned(),
            Some(field) => field.value.to_string(),
            None => "absent".to_owned(),
        };
        let what = if place.last() == Some(&Turn::Order) { "the order of " } else { "" };
        Some(format!("{location}: {what}{path}: {} → {}", shown(old), shown(new)))
    };
    differing(&before, &after).filter(|place| !unstable.contains(place)).filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_upgrades_own_changes_count() {
        let object = |version: u8, [time, size, note]: [u8; 3]| {
            let managed = json!([
                {"manager": "provider", "fieldsV1": {"f:data": {"f:time": {}, "f:size": {}}}},
                {"manager": "controller", "fieldsV1": {"f:data": {"f:note": {}}}},
            ]);
            let metadata = json!({"resourceVersion": version, "managedFields": managed});
            json!({"metadata": metadata, "data": {"time": time, "size": size, "note": note}})
        };
        let objects = [object(1, [1, 1, 1]), object(2, [2, 1, 1]), object(3, [3, 2, 2])];
        let found = changed_fields(&Location::namespace("a"), objects.each_ref(), &["provider"].into());
        assert_eq!(found, ["namespaces/a: data.size: 1 → 2"]);
    }
}
