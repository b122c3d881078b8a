//! What it means that a field differs between an object and its twin.

use std::collections::HashSet;

use serde_json::Value;
use tfconform_base::json::{self, FieldPath};
use tfconform_format::{hcl, scenario::Check};

use super::plans::{PlanDifferences, Reason, are_related, last_name};
use crate::{
    judge::fields::{Field, Fields, MergeKeys, Place, Turn, differing},
    trace::{Exchange, Original, Verb},
};

/// A shorter word of a configuration is part of too many fields' names.
const SHORTEST_PART: usize = 8;
/// The fields of a Service to which the server gives any free value.
const ALLOCATED: [&str; 4] = ["clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"];

/// One object, and all that is known around it.
pub struct Comparison<'a> {
    pub original: &'a Original,
    pub now: &'a Value,
    pub twin: Value,
    /// From a second fresh apply.
    pub second: Option<Value>,
    /// The field managers that the providers have written as.
    pub managers: &'a HashSet<&'a str>,
    pub plans: PlanDifferences,
    pub reads_data: bool,
    /// See [`super::plans::holds_back_write_only`].
    pub holds_back_write_only: bool,
    /// The text of each file of the configuration.
    pub files: Vec<&'a str>,
    /// All that was written to the object, and to its twin.
    pub writes: Vec<&'a Exchange>,
}

/// A field that differs. Each value is `None` where the field is absent.
pub struct Differing {
    pub path: FieldPath,
    pub is_order: bool,
    pub now: Option<Value>,
    pub fresh: Option<Value>,
    pub before: Option<Value>,
    pub class: Class,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Class {
    Fails(Check),
    /// With the reason.
    Undecided(String),
}

impl Comparison<'_> {
    /// The fields that differ, but for those that mean nothing.
    pub fn fields(&self) -> Vec<Differing> {
        let original = self.original;
        let twin = if original.imported { in_order_of(self.now, &self.twin) } else { self.twin.clone() };
        let before = original.before.as_ref().filter(|before| before["metadata"]["uid"] == self.now["metadata"]["uid"]);
        let keys = MergeKeys::of([self.now, &self.twin].into_iter().chain(before));
        let (now, twin, before) = (keys.fields(self.now), keys.fields(&twin), before.map(|before| keys.fields(before)));
        let varying: Vec<Place> = match &self.second {
            Some(second) => differing(&keys.fields(&self.twin), &keys.fields(second)).cloned().collect(),
            None => Vec::new(),
        };
        let outside: Vec<(Fields, Fields)> =
            original.outside_changes.iter().map(|(old, new)| (keys.fields(old), keys.fields(new))).collect();

        let describe = |place: &Place| {
            let value = |fields: &Fields| fields.get(place).map(|field| field.value.clone());
            let is_order = place.last() == Some(&Turn::Order);
            if !self.is_providers(now.get(place), twin.get(place)) || (is_order && original.imported) {
                return None;
            }
            let facts = Facts {
                path: &now.get(place).or(twin.get(place))?.path,
                now: value(&now),
                fresh: value(&twin),
                is_unchanged: before.as_ref().is_some_and(|before| value(before) == value(&now)),
                was_changed_outside: outside
                    .iter()
                    .any(|(old, new)| value(old) != value(new) && value(new) == value(&now))
                    || (!original.imported && now.get(place).is_some_and(|field| self.is_only_others(field))),
            };
            let (class, before) = (self.class(&facts)?, before.as_ref().and_then(value));
            Some(Differing { path: facts.path.clone(), is_order, now: facts.now, fresh: facts.fresh, before, class })
        };
        differing(&now, &twin).filter(|place| !varying.contains(place)).filter_map(describe).collect()
    }

    fn has_provider(&self, field: &Field) -> bool {
        field
            .managers
            .as_ref()
            .is_none_or(|managers| managers.iter().any(|manager| self.managers.contains(manager.as_str())))
    }

    fn is_only_others(&self, field: &Field) -> bool {
        !self.has_provider(field) && field.managers.as_ref().is_some_and(|managers| !managers.is_empty())
    }

    /// It is not if the server allocated the field, or if a controller or a person added it.
    fn is_providers(&self, now: Option<&Field>, twin: Option<&Field>) -> bool {
        now.into_iter().chain(twin).any(|field| self.has_provider(field))
            && !twin.is_some_and(|twin| self.is_only_others(twin) || self.is_allocated(twin))
    }

    fn is_allocated(&self, field: &Field) -> bool {
        self.now["kind"] == "Service" && ALLOCATED.contains(&last_name(&field.path)) && !self.has_provider(field)
    }

    /// `None` if the difference means nothing.
    fn class(&self, facts: &Facts) -> Option<Class> {
        let Facts { path, is_unchanged, was_changed_outside, .. } = *facts;
        let explains = |reason| self.plans.explains(reason, path, facts.now.as_ref(), facts.fresh.as_ref());
        let undecided = |reason: &str| Some(Class::Undecided(reason.to_owned()));
        if explains(Reason::Ignored) {
            None
        } else if self.plans.ignores_something() && is_unchanged && !explains(Reason::Kept) {
            undecided("`ignore_changes` may be the cause")
        } else if was_changed_outside {
            Some(Class::Fails(Check::Repairs))
        } else if self.original.imported && is_unchanged && facts.now.is_none() && !self.is_configured(path) {
            undecided("the imported object never had it, and the configuration does not ask for it")
        } else if is_unchanged && explains(Reason::Kept) {
            Some(Class::Fails(Check::Clears))
        } else if (is_unchanged || (facts.now.is_some() && facts.fresh.is_some())) && self.is_servers(path) {
            None
        } else if is_unchanged && self.holds_back_write_only {
            undecided("a write-only value is sent only when its revision changes")
        } else if self.reads_data && (explains(Reason::Differs) || explains(Reason::Kept)) {
            undecided("a data source may give the fresh apply another value")
        } else if let Some(word) = &self.original.history_word {
            undecided(&format!("its template may use `{}`", word.trim()))
        } else {
            Some(Class::Fails(Check::Live))
        }
    }

    fn is_configured(&self, path: &FieldPath) -> bool {
        let mut words = self.files.iter().flat_map(|text| hcl::words(text));
        let name = last_name(path);
        words.any(|word| word.len() >= name.len().min(SHORTEST_PART) && are_related(word, name))
    }

    /// Whether no write had the field. Then it is a default, which stays when the field that it follows from changes,
    /// or one of the server's own counters. Any client would get the same.
    fn is_servers(&self, path: &FieldPath) -> bool {
        let name = last_name(path);
        let may_have_sent = |write: &&Exchange| {
            let has_field = |part: &Value| {
                !part[name].is_null() || part["path"].as_str().is_some_and(|pointer| pointer.contains(name))
            };
            let body = write.decoded.as_ref().unwrap_or(&write.body);
            write.verb != Verb::Delete && (body.is_null() || json::descendants(body).any(has_field))
        };
        !self.writes.iter().any(may_have_sent)
    }
}

struct Facts<'a> {
    path: &'a FieldPath,
    now: Option<Value>,
    fresh: Option<Value>,
    /// It is as it was before this apply.
    is_unchanged: bool,
    was_changed_outside: bool,
}

/// Whether a body, or an operation of a JSON Patch in it, gives this value to a field of this name.
pub fn carries(body: &Value, path: &FieldPath, value: &Value) -> bool {
    let name = last_name(path);
    let holds =
        |given: &Value| std::iter::once(given).chain(json::items(given)).any(|given| json::same_scalar(given, value));
    let is_operation_on =
        |part: &Value| part["path"].as_str().is_some_and(|pointer| last_name(&FieldPath::of_pointer(pointer)) == name);
    json::descendants(body).any(|part| holds(&part[name]) || (is_operation_on(part) && holds(&part["value"])))
}

/// The twin, with each list that has the same items as the object's in the object's order. Whoever made an object
/// that was imported chose that order, and a provider may hold the list as a set.
fn in_order_of(object: &Value, twin: &Value) -> Value {
    match (object, twin) {
        (Value::Object(_), Value::Object(map)) => {
            map.iter().map(|(key, value)| (key.clone(), in_order_of(&object[key], value))).collect()
        }
        (Value::Array(own), Value::Array(list))
            if own.len() == list.len()
                && list.iter().all(|item| own.contains(item))
                && own.iter().all(|item| list.contains(item)) =>
        {
            object.clone()
        }
        (Value::Array(_), Value::Array(list)) => {
            list.iter().enumerate().map(|(index, item)| in_order_of(&object[index], item)).collect()
        }
        _ => twin.clone(),
    }
}
