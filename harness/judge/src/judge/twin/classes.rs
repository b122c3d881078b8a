//! What it means that a field differs between an object and its twin.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use tfconform_base::json::{self, FieldPath};
use tfconform_format::{module::Declaration, object::kind_in, scenario::Check};

use super::plans::{PlanDifferences, Reason};
use crate::{
    engine::{Plan, ResourceChange},
    judge::{
        fields::{Field, Fields, MergeKeys, Place, Turn, differing},
        names::{are_related, is_in, is_zero, last_name, same},
    },
    trace::{Exchange, Original, StepTrace, Twins, Verb},
};

/// A shorter word of a configuration is part of too many fields' names.
const SHORTEST_PART: usize = 8;
/// The fields of a Service to which the server gives any free value.
const ALLOCATED: [&str; 4] = ["clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"];

/// One object, and all that is known around it.
pub struct Comparison<'a> {
    pub step: &'a StepTrace,
    pub twins: &'a Twins,
    pub original: &'a Original,
    pub now: &'a Value,
    /// Its twin in each fresh apply. There is at least one.
    pub fresh: Vec<Value>,
    /// The field managers that the providers have written as.
    pub managers: &'a HashSet<&'a str>,
    /// All that was written to the object, and to its twin.
    pub writes: &'a [&'a Exchange],
}

/// The resource of an object that differs.
struct Resource<'a> {
    /// In the run's plan, and in that of a fresh apply.
    changes: Option<(&'a ResourceChange, &'a ResourceChange)>,
    declaration: Result<Declaration<'a>, String>,
    plans: PlanDifferences,
    /// Why any of its fields may rightly differ.
    doubt: Option<String>,
}

/// A field that differs. Each value is `None` where the field is absent.
pub struct Differing {
    pub path: FieldPath,
    pub is_order: bool,
    pub now: Option<Value>,
    pub fresh: Option<Value>,
    pub before: Option<Value>,
    /// It is as it was before this apply.
    is_unchanged: bool,
    was_changed_outside: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Class {
    Fails(Check),
    /// It is meant to differ, for this reason.
    Intended(&'static str),
    /// Nothing tells whether it should, for this reason.
    Undecided(String),
}

impl Comparison<'_> {
    /// The fields that differ, but for those that mean nothing.
    pub fn fields(&self) -> Vec<(Differing, Class)> {
        let (original, first) = (self.original, &self.fresh[0]);
        let twin = if original.imported { in_order_of(self.now, first) } else { first.clone() };
        let before = original.before.as_ref().filter(|before| before["metadata"]["uid"] == self.now["metadata"]["uid"]);
        let keys = MergeKeys::of([self.now, first].into_iter().chain(before));
        let (now, twin, before) = (keys.fields(self.now), keys.fields(&twin), before.map(|before| keys.fields(before)));
        let mut varying: BTreeSet<Place> = BTreeSet::new();
        for later in &self.fresh[1..] {
            varying.extend(differing(&keys.fields(first), &keys.fields(later)).cloned());
        }
        let outside: Vec<(Fields, Fields)> =
            original.outside_changes.iter().map(|(old, new)| (keys.fields(old), keys.fields(new))).collect();

        let describe = |place: &Place| {
            let value = |fields: &Fields| fields.get(place).map(|field| field.value.clone());
            let is_order = place.last() == Some(&Turn::Order);
            if !self.is_providers(now.get(place), twin.get(place)) || (is_order && original.imported) {
                return None;
            }
            Some(Differing {
                path: now.get(place).or(twin.get(place))?.path.clone(),
                is_order,
                now: value(&now),
                fresh: value(&twin),
                before: before.as_ref().and_then(value),
                is_unchanged: before.as_ref().is_some_and(|before| value(before) == value(&now)),
                was_changed_outside: outside
                    .iter()
                    .any(|(old, new)| value(old) != value(new) && value(new) == value(&now))
                    || (!original.imported && now.get(place).is_some_and(|field| self.is_only_others(field))),
            })
        };
        let all: Vec<Differing> =
            differing(&now, &twin).filter(|it| !varying.contains(*it)).filter_map(describe).collect();
        if all.is_empty() {
            return Vec::new();
        }
        let resource = self.resource(&all);
        all.into_iter().filter_map(|field| self.class(&field, &resource).map(|class| (field, class))).collect()
    }

    fn resource(&self, fields: &[Differing]) -> Resource<'_> {
        let owner = self.original.owner.as_deref().unwrap_or_default();
        let planned = self.twins.fresh.iter().find(|fresh| fresh.plan.is_some());
        let change = |plan| Plan::change(plan?, owner);
        let changes = change(self.step.plan()).zip(change(planned.and_then(|fresh| fresh.plan.as_ref())));
        let declaration = self.step.declarations().of_resource(owner);
        let states = [Some(&self.step.state), planned.map(|fresh| &fresh.attributes)];
        let states = states.map(|state| state.and_then(|state| state.get(owner)).unwrap_or(&Value::Null));
        let plans = match (changes, &declaration) {
            (Some((own, fresh)), Ok(declaration)) => PlanDifferences::of(own, fresh, states, declaration),
            _ => PlanDifferences::default(),
        };
        // Each attribute of a typed resource is one field, so it explains no other.
        let kind = self.now["kind"].as_str().unwrap_or_default();
        let is_typed = changes.is_some_and(|(own, _)| kind_in(&own.resource_type).eq_ignore_ascii_case(kind));
        let unexplained = plans.unexplained(fields.iter().map(|it| (&it.path, it.now.as_ref(), it.fresh.as_ref())));
        let doubt = match (&declaration, unexplained.filter(|_| !is_typed)) {
            (Err(unreadable), _) => Some(format!("the configuration cannot be read: {unreadable}")),
            _ if self.twins.keep_history.iter().any(|it| it == owner) => Some(format!("{owner} keeps earlier values")),
            (_, Some((Reason::Ignored, path))) => Some(format!("`ignore_changes` holds back {path}")),
            (_, Some((_, path))) => Some(format!("{path} comes from elsewhere, and is not the same in a fresh create")),
            (_, None) => None,
        };
        Resource { changes, declaration, plans, doubt }
    }

    fn has_provider(&self, field: &Field) -> bool {
        let is_provider = |manager: &String| self.managers.contains(manager.as_str());
        field.managers.as_ref().is_none_or(|managers| managers.iter().any(is_provider))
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
    fn class(&self, field: &Differing, resource: &Resource) -> Option<Class> {
        let Differing { ref path, is_unchanged, was_changed_outside, .. } = *field;
        let explains = |reason| resource.plans.explains(reason, path, field.now.as_ref(), field.fresh.as_ref());
        let is_nothing = field.now.iter().chain(&field.fresh).all(is_zero) && is_in(&self.twins.harmless, path);
        if is_nothing || explains(Reason::Ignored) {
            None
        } else if was_changed_outside {
            Some(Class::Fails(Check::Repairs))
        } else if explains(Reason::Derived) {
            None
        } else if self.original.imported && is_unchanged && field.now.is_none() && !resource.names(path) {
            Some(Class::Intended("the imported object never had it, and the configuration does not ask for it"))
        } else if is_unchanged && explains(Reason::Kept) {
            Some(Class::Fails(Check::Clears))
        } else if (is_unchanged || (field.now.is_some() && field.fresh.is_some())) && self.is_servers(path) {
            None
        } else if is_unchanged && self.is_held_back(field, resource) {
            Some(Class::Intended("a write-only value is sent only when its revision changes"))
        } else {
            Some(resource.doubt.clone().map_or(Class::Fails(Check::Live), Class::Undecided))
        }
    }

    /// Whether the field comes from a write-only attribute, which the plan gives the provider no cause to send. No plan
    /// shows such a value. The attribute that makes the provider send it has a name that starts with its own.
    fn is_held_back(&self, field: &Differing, resource: &Resource) -> bool {
        let (Some((own, fresh)), Ok(declaration)) = (resource.changes, &resource.declaration) else { return false };
        let (before, after, arguments) = (&own.values.before, &own.values.after, declaration.arguments());
        let write_only = self.twins.write_only.get(&own.resource_type).into_iter().flatten();
        let mut set = write_only.filter(|name| arguments.iter().any(|argument| argument.names[0] == *name));
        let is_sent = |name: &String| {
            let mut others = after.as_object().into_iter().flat_map(|attributes| attributes.keys());
            others.any(|other| other.starts_with(name) && before[other] != after[other])
        };
        let is_planned = |value: &Value| json::descendants(&fresh.values.after).any(|planned| same(planned, value));
        set.any(|name| !is_sent(name)) && !field.fresh.as_ref().is_some_and(is_planned)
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

impl Resource<'_> {
    /// Whether its block sets an argument, or a key inside one, with this field's name.
    fn names(&self, field: &FieldPath) -> bool {
        let name = last_name(field);
        let is_like = |word: &str| word.len() >= name.len().min(SHORTEST_PART) && are_related(word, name);
        let arguments = self.declaration.iter().flat_map(Declaration::arguments);
        let holds = |value: &Value| match value {
            Value::Object(map) => map.keys().any(|key| is_like(key)),
            // Such as a text of YAML.
            Value::String(text) => text.contains(&format!("{name}:")) || text.contains(&format!("{name}\":")),
            _ => false,
        };
        arguments.into_iter().any(|argument| {
            let planned = self.changes.map(|(own, _)| &own.values.after[argument.names[0]]);
            let inside = planned.filter(|_| argument.names.len() == 1).or(argument.literal);
            argument.names.iter().any(|word| is_like(word)) || inside.into_iter().flat_map(json::descendants).any(holds)
        })
    }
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
