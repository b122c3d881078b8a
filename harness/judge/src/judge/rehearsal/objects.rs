//! What the upgrade did to the objects in the cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;
use tfconform_format::{object::Location, program::Phase};

use super::{Rehearsal, Remark, RiskKind, evidence::Evidence, plans};
use crate::{
    engine::ResourceChange,
    judge::fields::{Field, MergeKeys, Turn, differing},
    trace::{Rehearsed, Relation, WrittenObject},
};

/// A hook of these kinds is a program that runs. Its fields differ each time.
const RUNS: [&str; 2] = ["jobs", "pods"];
/// These start new pods when their `spec.template` changes.
const ROLL_OUT: [&str; 3] = ["deployments", "statefulsets", "daemonsets"];

pub fn assess(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let (Some(first), Some(after)) = (evidence.seen(Phase::OldApply), evidence.seen(Phase::NewApply)) else { return };
    let again = evidence.seen(Phase::OldApplyAgain);
    let before = again.unwrap_or(first);
    let (endless, changing) =
        (plans::changing(evidence, Phase::OldPlanAgain), plans::changing(evidence, Phase::NewApply));
    let (firsts, befores, afters) = (by_place(first), by_place(before), by_place(after));
    let writes = evidence.trace.steps.iter().flat_map(|step| step.exchanges()).filter(|write| write.wrote());
    let managers: HashSet<&str> = writes.map(|write| write.manager.as_str()).collect();
    let is_named: HashSet<String> = rehearsal.risks.iter().filter_map(|risk| risk.remark.address.clone()).collect();
    let owner_of = |it: &WrittenObject| it.owner.clone().or_else(|| likely_owner(&it.location, &changing));

    let mut found: BTreeMap<(RiskKind, Option<String>), Vec<String>> = BTreeMap::new();
    for old in &before.objects {
        let (WrittenObject { location, relation, content, .. }, owner) = (old, owner_of(old));
        if *relation == Relation::Revision || (*relation == Relation::Hook && RUNS.contains(&location.plural.as_str()))
        {
            continue;
        }
        // Only an object that the old release changes at every apply has fields that are not the upgrade's doing.
        let is_endless = owner.as_deref().map_or(!endless.is_empty(), |owner| endless.contains_key(owner));
        let first = if is_endless { firsts.get(&(old.cluster, location)).copied() } else { Some(content) };
        let is_kept = *relation == Relation::Own && first.is_some_and(|first| uid(first) == uid(content));
        let is_forgotten =
            owner.as_deref().and_then(|owner| changing.get(owner)).is_some_and(|change| change.forgets());
        let now = afters.get(&(old.cluster, location)).filter(|now| now["metadata"]["deletionTimestamp"].is_null());
        let (kind, details) = match now {
            None if first.is_none() || is_forgotten || *relation != Relation::Own => continue,
            None => (RiskKind::Deleted, vec![location.to_string()]),
            Some(now) if is_kept && uid(now) != uid(content) => (RiskKind::Replaced, vec![location.to_string()]),
            Some(now) => {
                (RiskKind::Changed, changed_fields(location, [first.unwrap_or(content), content, now], &managers))
            }
        };
        let is_told = kind != RiskKind::Changed && owner.as_ref().is_some_and(|owner| is_named.contains(owner));
        if !details.is_empty() && !is_told {
            found.entry((kind, owner)).or_default().extend(details.iter().map(|line| evidence.quote(line)));
        }
    }
    let about = |owner: Option<String>, text: &str, details| match owner {
        Some(owner) => evidence.about(&owner, text, details),
        None => Remark { details, ..Remark::new(format!("A resource {text}")) },
    };
    for ((kind, owner), details) in found {
        let text = match kind {
            RiskKind::Deleted => "would lose an object",
            RiskKind::Replaced => "would have an object deleted and created again",
            _ => "would be changed in the cluster",
        };
        rehearsal.risks.push(evidence.risk(kind, about(owner, text, details)));
    }

    let had_objects: HashSet<&String> = before.objects.iter().filter_map(|old| old.owner.as_ref()).collect();
    for new in after.objects.iter().filter(|new| !befores.contains_key(&(new.cluster, &new.location))) {
        let owner = owner_of(new);
        let is_more = owner.as_ref().is_some_and(|owner| had_objects.contains(owner) && !is_named.contains(owner));
        let text = match new.relation {
            Relation::Own if is_more => "would make one more object",
            Relation::Revision if owner.as_ref().is_none_or(|owner| had_objects.contains(owner)) => {
                "would make a new revision"
            }
            Relation::Patched => "would change an object that it does not own",
            _ => continue,
        };
        rehearsal.notes.push(about(owner, text, vec![evidence.quote(&new.location.to_string())]));
    }

    let always: HashSet<&Location> =
        again.filter(|_| !endless.is_empty()).into_iter().flat_map(|it| &it.hooks).collect();
    let mut hooks = BTreeMap::<_, BTreeSet<String>>::new();
    for hook in after.hooks.iter().filter(|hook| !always.contains(hook)) {
        hooks.entry(likely_owner(hook, &changing)).or_default().insert(evidence.quote(&hook.to_string()));
    }
    rehearsal
        .review
        .extend(hooks.into_iter().map(|(owner, all)| about(owner, "would run its hooks", Vec::from_iter(all))));
}

fn by_place(seen: &Rehearsed) -> HashMap<(usize, &Location), &Value> {
    seen.objects.iter().map(|object| ((object.cluster, &object.location), &object.content)).collect()
}

fn uid(object: &Value) -> &Value {
    &object["metadata"]["uid"]
}

/// The state does not say whose a hook, a revision or a patch is. It is that of a resource which the upgrade changes:
/// the one whose name is in the object's, or else the only one that is named for the object's namespace.
fn likely_owner(location: &Location, changing: &BTreeMap<&str, &ResourceChange>) -> Option<String> {
    let text = |change: &ResourceChange, key: &str| {
        let values = if change.values.after.is_null() { &change.values.before } else { &change.values.after };
        values["metadata"][0][key].as_str().or(values[key].as_str()).unwrap_or_default().to_owned()
    };
    let is_near = |change: &&&ResourceChange| {
        let namespace = text(change, "namespace");
        !text(change, "name").is_empty()
            && location.namespace.as_ref().is_none_or(|own| namespace.is_empty() || *own == namespace)
    };
    let near: Vec<&ResourceChange> = changing.values().filter(is_near).copied().collect();
    let named = near.iter().filter(|change| location.name.contains(&text(change, "name")));
    let only = near.first().filter(|_| near.len() == 1);
    named.max_by_key(|change| text(change, "name").len()).or(only).map(|change| change.address.clone())
}

/// `first` and `before` come from two applies of the old release, or from one. What differs between those, and what
/// only a controller has written, is not the upgrade's doing.
fn changed_fields(location: &Location, [first, before, after]: [&Value; 3], providers: &HashSet<&str>) -> Vec<String> {
    if before["metadata"]["resourceVersion"] == after["metadata"]["resourceVersion"] {
        return Vec::new();
    }
    let (keys, is_secret) = (MergeKeys::of([first, before, after]), before["kind"] == "Secret");
    let (first, before, after) = (keys.fields(first), keys.fields(before), keys.fields(after));
    let unstable: BTreeSet<_> = differing(&first, &before).collect();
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
    let changed: Vec<_> = differing(&before, &after).filter(|place| !unstable.contains(place)).collect();
    let template = ["spec", "template"].map(|key| Turn::Key(key.into()));
    let restarts = changed.iter().any(|place| place.starts_with(&template) && describe(place).is_some());
    let restart = (restarts && ROLL_OUT.contains(&location.plural.as_str()))
        .then(|| format!("{location}: its pods would restart"));
    restart.into_iter().chain(changed.into_iter().filter_map(describe)).collect()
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
