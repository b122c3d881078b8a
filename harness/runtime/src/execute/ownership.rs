//! Which resource in a state an object belongs to.
//!
//! A state names an object by its uid, by a manifest, or by a name and the resource's type. Where it does none of
//! those, as for a Helm release, the provider's profile has a pattern.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;
use tfconform_base::json;
use tfconform_format::{
    object::{ObjectRef, kind_in},
    provider::{Profile, Role, fits},
};
use tfconform_judge::engine::{Instance, StateFile};

pub struct Ownership<'a> {
    profiles: &'a [Arc<Profile>],
    instances: Vec<(Instance<'a>, &'a Profile)>,
    by_uid: HashMap<&'a str, usize>,
    by_name: HashMap<Name, usize>,
    by_pattern: Vec<(Value, usize)>,
}

/// A kind in lower case, a namespace and a name.
type Name = (String, String, String);

impl<'a> Ownership<'a> {
    pub fn of(state: &'a StateFile, profiles: &'a [Arc<Profile>]) -> Self {
        let with_profile = |instance: Instance<'a>| {
            let profile = profiles.iter().find(|profile| profile.is(instance.provider))?;
            Some((instance, profile.as_ref()))
        };
        let instances: Vec<_> = state.instances().filter_map(with_profile).collect();
        let (mut by_uid, mut by_name, mut by_pattern) = (HashMap::new(), HashMap::new(), Vec::new());
        for (index, (instance, profile)) in instances.iter().enumerate() {
            let attributes = instance.attributes;
            let uids = [&attributes["uid"], &attributes["metadata"]["uid"], &attributes["metadata"][0]["uid"]];
            by_uid.extend(uids.into_iter().filter_map(Value::as_str).map(|uid| (uid, index)));
            by_name.extend(names(instance).map(|name| (name, index)));
            let rules = profile.resources.get(instance.resource_type);
            by_pattern.extend(rules.and_then(|rules| rules.makes(attributes)).map(|pattern| (pattern, index)));
        }
        Self { profiles, instances, by_uid, by_name, by_pattern }
    }

    pub fn instances(&self) -> impl Iterator<Item = &(Instance<'a>, &'a Profile)> {
        self.instances.iter()
    }

    /// The names of all that could have an owner. `None` if any name could.
    pub fn possible_names(&self) -> Option<std::collections::HashSet<&str>> {
        let values = self.instances.iter().flat_map(|(instance, _)| json::descendants(instance.attributes));
        let texts = values.filter_map(Value::as_str);
        self.by_pattern.is_empty().then(|| texts.chain(self.by_name.keys().map(|(.., name)| name.as_str())).collect())
    }

    pub fn owner(&self, object: &Value) -> Option<&(Instance<'a>, &'a Profile)> {
        let ObjectRef { kind, name, namespace, .. } = ObjectRef::of(object);
        let by_uid = object["metadata"]["uid"].as_str().and_then(|uid| self.by_uid.get(uid));
        let by_name = || self.by_name.get(&(kind.to_lowercase(), namespace.unwrap_or_default(), name));
        let by_pattern = || self.by_pattern.iter().find(|(pattern, _)| fits(pattern, object)).map(|(_, index)| index);
        by_uid.or_else(by_name).or_else(by_pattern).map(|index| &self.instances[*index])
    }

    /// For an object with no owner, any provider at work may have made it.
    pub fn role(&self, object: &Value) -> Role {
        let Some((instance, profile)) = self.owner(object) else {
            let mut roles = self.profiles.iter().map(|profile| profile.objects.role(object));
            return roles.find(|role| *role != Role::Ordinary).unwrap_or_default();
        };
        let rules = profile.resources.get(instance.resource_type);
        match profile.objects.role(object) {
            Role::Ordinary if rules.is_some_and(|rules| rules.leaves_objects(instance.attributes)) => Role::Kept,
            role => role,
        }
    }
}

fn names(instance: &Instance) -> impl Iterator<Item = Name> {
    let attributes = instance.attributes;
    // The state keeps a value of a dynamic type beside that type.
    let manifests =
        json::children(attributes).map(|value| ObjectRef::of(&value["value"])).filter(|object| !object.kind.is_empty());
    let manifests =
        manifests.map(|object| (object.kind.to_lowercase(), object.namespace.unwrap_or_default(), object.name));

    let id = attributes["id"].as_str().map(|id| id.split_once('/').unwrap_or(("", id)));
    manifests
        .chain(id.map(|(namespace, name)| (kind_in(instance.resource_type), namespace.to_owned(), name.to_owned())))
}
