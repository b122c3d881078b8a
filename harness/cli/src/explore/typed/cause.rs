//! A short text that is the same for faults which probably need the same fix.

use serde_json::Value;
use tfconform_base::json::{FieldPath, Segment};
use tfconform_format::scenario::Check;
use tfconform_judge::{
    engine::{changed_attributes, changed_blanks, replace_paths},
    judge::{Fault, Subject},
    trace::StepTrace,
};

use super::{case::Case, catalog::Catalog, schema::Names};
use crate::explore::symptom;

pub fn of(case: &Case, step: &StepTrace, fault: &Fault, catalog: &Catalog) -> String {
    let identity = |names: &[String]| catalog.identity(case.subject.resource_type, names);
    let (check, changed) = (fault.check, identity(&case.names));
    let owner = changed.split('.').next().unwrap_or_default();
    if let Some(crash) = step.works().find_map(|work| work.reply.crash()) {
        return format!("crash in {}", crash.site.as_ref().unwrap_or(&changed));
    }
    if fault.is_quoted {
        return format!("{check} of {owner}: {}", symptom::wording(&fault.text, &case.subject.kind));
    }
    if let Some((_, field, now)) = &fault.field {
        return of_field(check, case, catalog, field, now.as_ref());
    }
    let plan = if check == Check::Converges {
        step.next_plan.as_ref().and_then(|work| work.plan.as_ref())
    } else {
        step.plan()
    };
    let paths: Vec<Names> = match (&fault.subject, plan) {
        (Subject::Resource(address), Some(plan)) if matches!(check, Check::Converges | Check::InPlace) => {
            let forcing = plan.change(address).into_iter().flat_map(replace_paths);
            let forcing = forcing.map(|path| Vec::from_iter(path.split(['.', '[', ']']).map(str::to_owned)));
            let forcing =
                forcing.map(|names| names.into_iter().filter(|name| name.starts_with(char::is_alphabetic)).collect());
            let differing = plan.change(address).into_iter().flat_map(|change| {
                changed_attributes(change).into_iter().map(|attribute| attribute.path).chain(changed_blanks(change))
            });
            forcing.chain(differing.map(|path| keys(&path))).collect()
        }
        _ => Vec::new(),
    };
    format!("{check} of {}", paths.first().map_or(changed, |names| identity(names)))
}

/// For a field of the object that is wrong. The end of its path is the same in each kind that has the field.
pub fn of_field(check: Check, case: &Case, catalog: &Catalog, field: &FieldPath, now: Option<&Value>) -> String {
    let changed = catalog.identity(case.subject.resource_type, &case.names);
    // A map's keys and a list's items are the case's own.
    let is_own = |key: &String| {
        tfconform_base::json::descendants(&case.before)
            .chain(tfconform_base::json::descendants(&case.after))
            .any(|value| value.as_object().is_some_and(|map| map.contains_key(key)) && !is_in_schema(case, key))
    };
    let names: Names = keys(field).into_iter().filter(|key| !is_own(key)).collect();
    let (owner, end) =
        (changed.split('.').next().unwrap_or_default(), names[names.len().saturating_sub(2)..].join("."));
    format!("{check} of {owner}: {end} is {}", if now.is_some() { "wrong" } else { "missing" })
}

fn is_in_schema(case: &Case, name: &str) -> bool {
    let mut pending = vec![case.subject.schema];
    while let Some(node) = pending.pop() {
        if node.children.contains_key(name) {
            return true;
        }
        pending.extend(node.children.values());
    }
    false
}

fn keys(path: &FieldPath) -> Names {
    path.0.iter().filter_map(|segment| if let Segment::Key(key) = segment { Some(key.clone()) } else { None }).collect()
}
