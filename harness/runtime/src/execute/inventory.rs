//! The objects that a run's providers have created or imported, and what has happened to each since.

use std::{collections::HashMap, sync::Arc};

use futures::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{Error, Result};
use tfconform_format::{
    object::{Location, ObjectRef},
    provider::{Profile, Role},
    scenario::Action,
};
use tfconform_judge::{
    engine::{Plan, StateFile},
    trace::Object,
};

use super::{context::Context, ownership::Ownership};
use crate::{cluster::Api, session::Session};

const READS_AT_ONCE: usize = 8;

#[derive(Default)]
pub struct Inventory {
    /// By [identity](Location::identity).
    entries: IndexMap<Location, Entry>,
    /// For each address that the state has held.
    import_ids: HashMap<String, String>,
}

#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub location: Location,
    uid: String,
    /// As it was last read. `None` if it is gone.
    pub live: Option<Value>,
    pub owner: Option<String>,
    /// It stays when the resource leaves the state.
    last_owner: Option<String>,
    pub role: Role,
    /// Whether the providers answer for it. They do not once its resource has left the state.
    is_held: bool,
    pub imported: bool,
    /// It was there before its resource was created, so a fresh create would find it too.
    pub adopted: bool,
    pub outside_changes: Vec<(Value, Value)>,
    pub deleted_outside: bool,
}

impl Entry {
    fn new(location: Location, uid: String, is_held: bool) -> Self {
        Self { location, uid, is_held, ..Self::default() }
    }
}

impl Inventory {
    pub fn held(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().filter(|entry| entry.is_held)
    }

    /// Whether nothing is left that a destroy should remove.
    pub fn is_empty(&self) -> bool {
        !self.held().any(|entry| entry.live.is_some() && entry.role == Role::Ordinary)
    }

    /// Reads each object again, finds its resource in the state, and gives those that exist.
    pub async fn refresh(&mut self, context: &Context<'_>, session: &Session<'_>) -> Result<Vec<Object>> {
        let (state, profiles) = (session.workspace.state()?, profiles(session));
        let ownership = Ownership::of(state, &profiles);
        self.add_from_recorder(context, &ownership);

        let read = |entry: &Entry| read_at_any_version(context.api(), entry.location.clone());
        let reads = Vec::from_iter(self.entries.values().map(read));
        let found: Vec<_> = stream::iter(reads).buffered(READS_AT_ONCE).try_collect().await?;
        for (entry, (location, live)) in self.entries.values_mut().zip(found) {
            entry.location = location;
            update(entry, live, &ownership);
        }
        self.note_import_ids(&ownership);

        let describe = |entry: &Entry| {
            let terminating = !entry.live.as_ref()?["metadata"]["deletionTimestamp"].is_null();
            let (location, uid, owner) = (entry.location.clone(), entry.uid.clone(), entry.owner.clone());
            Some(Object { location, uid, owner, role: entry.role, terminating, content: entry.live.clone()? })
        };
        Ok(self.held().filter_map(describe).collect())
    }

    fn add_from_recorder(&mut self, context: &Context<'_>, ownership: &Ownership) {
        let names = ownership.possible_names();
        context.recorder.log().send_modify(|log| {
            for (location, uid) in log.created.drain(..) {
                self.entries.insert(location.identity(), Entry::new(location, uid, true));
            }
            // An import reads its object.
            for location in
                log.read.iter().filter(|read| names.as_ref().is_none_or(|names| names.contains(read.name.as_str())))
            {
                self.entries
                    .entry(location.identity())
                    .or_insert_with(|| Entry::new(location.clone(), String::new(), false));
            }
        });
    }

    fn note_import_ids(&mut self, ownership: &Ownership) {
        let objects: HashMap<&str, &Value> =
            self.entries.values().filter_map(|entry| Some((entry.owner.as_deref()?, entry.live.as_ref()?))).collect();
        for (instance, profile) in ownership.instances() {
            let of_rules =
                profile.resources.get(instance.resource_type).and_then(|rules| rules.import_id(instance.attributes));
            let manifest = profile.manifest.as_ref().filter(|manifest| manifest.resource == instance.resource_type);
            let of_object = || manifest?.import_id(&ObjectRef::of(objects.get(instance.address.as_str())?)).ok();
            let id = of_rules.or_else(of_object).or(instance.attributes["id"].as_str().map(str::to_owned));
            self.import_ids.extend(id.map(|id| (instance.address.clone(), id)));
        }
    }

    pub fn import_id(&self, address: &str) -> Result<String> {
        let missing = || Error::Usage(format!("the state has never held an id for {address}; give the import an `id`"));
        self.import_ids.get(address).cloned().ok_or_else(missing)
    }

    /// After this plan has been applied.
    pub fn note_adopted(&mut self, plan: &Plan) {
        for entry in self.entries.values_mut().filter(|entry| entry.imported) {
            let change = entry.owner.as_ref().and_then(|owner| plan.change(owner));
            entry.adopted |= change.is_some_and(|change| change.action() == Action::Create);
        }
    }

    /// Lets go of the objects whose resources have left the state. Their step has been judged.
    pub fn release_orphans(&mut self, state: &StateFile) {
        let addresses: std::collections::HashSet<String> = state.instances().map(|instance| instance.address).collect();
        for entry in self.entries.values_mut() {
            entry.is_held &= entry.last_owner.as_ref().is_none_or(|owner| addresses.contains(owner));
        }
    }

    /// Lets go of an object that has no resource, since the provider cannot know of it.
    pub fn release_unless_owned(&mut self, location: &Location) {
        self.entries.entry(location.identity()).and_modify(|entry| entry.is_held &= entry.owner.is_some());
    }

    /// A step has changed an object from outside. With no `after`, it has deleted it.
    pub fn note_outside_change(&mut self, location: &Location, before: Value, after: Option<Value>) {
        self.entries.entry(location.identity()).and_modify(|entry| match after {
            Some(after) => entry.outside_changes.push((before, after)),
            None => entry.deleted_outside = true,
        });
    }

    /// The objects that a resource has, or if it has none, those that it had.
    pub fn made_by(&self, address: &str) -> Vec<&Location> {
        let own = || {
            self.entries
                .values()
                .filter(|entry| entry.last_owner.as_deref() == Some(address) && entry.role != Role::Ignored)
        };
        let has_any = own().any(|entry| entry.owner.is_some() && entry.live.is_some());
        own()
            .filter(|entry| !has_any || (entry.owner.is_some() && entry.live.is_some()))
            .map(|entry| &entry.location)
            .collect()
    }
}

pub fn profiles(session: &Session<'_>) -> Vec<Arc<Profile>> {
    session.providers().map(|binary| binary.choice.profile.clone()).filter(|profile| !profile.helper).collect()
}

fn update(entry: &mut Entry, live: Option<Value>, ownership: &Ownership) {
    let Some(object) = &live else {
        entry.live = None;
        return;
    };
    let (uid, owner) = (object["metadata"]["uid"].as_str().unwrap_or_default(), ownership.owner(object));
    if uid != entry.uid {
        // Someone else has made it.
        *entry =
            Entry { last_owner: entry.last_owner.take(), ..Entry::new(entry.location.clone(), uid.to_owned(), false) };
    }
    if owner.is_some() && !entry.is_held {
        (entry.is_held, entry.imported) = (true, true);
    }
    if owner.is_some() || entry.last_owner.is_none() {
        entry.role = ownership.role(object);
    }
    entry.owner = owner.map(|(instance, _)| instance.address.clone());
    entry.last_owner = entry.owner.clone().or(entry.last_owner.take());
    entry.live = live;
}

/// A CRD may have stopped serving the version at which the object was made.
async fn read_at_any_version(api: &Api, location: Location) -> Result<(Location, Option<Value>)> {
    let live = api.get(&location).await?;
    if live.is_some() || !location.group.contains('.') {
        return Ok((location, live));
    }
    let group = api.read(&format!("/apis/{}", location.group)).await?.unwrap_or_default();
    let others = tfconform_base::json::items(&group["versions"]).iter().filter_map(|served| served["version"].as_str());
    for version in others.filter(|version| *version != location.version) {
        let moved = Location { version: version.to_owned(), ..location.clone() };
        if let Some(live) = api.get(&moved).await? {
            return Ok((moved, Some(live)));
        }
    }
    Ok((location, None))
}
