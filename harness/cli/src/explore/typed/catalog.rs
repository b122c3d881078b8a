//! All attributes and blocks of a provider, and which of them are copies of one another.
//!
//! A provider's types share much: an alias has the schema of another type, and each workload has a pod spec. Copies
//! have one identity, which is the address of the first of them.

use std::collections::{BTreeMap, HashMap, HashSet};

use tfconform_format::object::kind_in;

use super::schema::{Names, Node, child_of};
use crate::explore::seeds::{DATA, Seeds};

/// A block with more attributes than this is one block wherever it stands. A smaller one is so only within a kind,
/// since each kind has its own code for updates.
const SHARED_BY_KINDS: usize = 100;
/// A block that fewer kinds have is still their own, as a Job's spec is although a CronJob has it too.
const MANY_KINDS: usize = 3;
/// Blocks with no more attributes than this can be alike by chance, so they need the same name too.
const ALIKE_BY_CHANCE: usize = 3;

pub struct Catalog {
    /// Those that the seeds name come first, in that order. A name with a version comes before its alias.
    /// Data sources come last. They are only read, so they have no places.
    pub types: Vec<(String, Node)>,
    /// For each type, its own identity and that of all that can be set in it.
    identities: HashMap<String, BTreeMap<Names, String>>,
    /// The identities of the blocks that many kinds have.
    shared: HashSet<String>,
}

/// A block's identity, and the kind in which it was first met.
type First = (String, String);

impl Catalog {
    pub fn new(types: BTreeMap<String, Node>, seeds: &Seeds) -> Self {
        let mut types = Vec::from_iter(types);
        types.sort_by_cached_key(|(name, _)| {
            let place = seeds.of_type(name).map_or(usize::MAX, |(place, _)| place);
            (name.starts_with(DATA), place, kind_in(name), !name.ends_with(|c: char| c.is_ascii_digit()))
        });
        let (mut met, mut identities) = (HashMap::new(), HashMap::new());
        for (name, node) in types.iter().filter(|(name, _)| !name.starts_with(DATA)) {
            walk(node, &[], (name.clone(), kind_in(name)), &mut met, identities.entry(name.clone()).or_default());
        }
        let mut catalog = Self { types, identities, shared: HashSet::new() };
        let mut kinds: HashMap<String, HashSet<String>> = HashMap::new();
        for (name, schema) in &catalog.types {
            let is_large = |names: &Names| schema.at(names).is_some_and(|node| node.size() > SHARED_BY_KINDS);
            for (_, identity) in catalog.places(name).filter(|(names, _)| is_large(names)) {
                kinds.entry(identity.clone()).or_default().insert(kind_in(name));
            }
        }
        catalog.shared = kinds.into_iter().filter(|(_, kinds)| kinds.len() >= MANY_KINDS).map(|(it, _)| it).collect();
        catalog
    }

    pub fn get(&self, resource_type: &str) -> Option<&(String, Node)> {
        self.types.iter().find(|(name, _)| name == resource_type)
    }

    /// All that can be set in a type, with its identity.
    pub fn places(&self, resource_type: &str) -> impl Iterator<Item = (&Names, &String)> {
        self.identities.get(resource_type).into_iter().flatten().filter(|(names, _)| !names.is_empty())
    }

    /// The identity of the attribute that holds `names`, which may lead on into a map.
    pub fn identity(&self, resource_type: &str, names: &[String]) -> String {
        let own = self.identities.get(resource_type);
        let found = (0..=names.len()).rev().find_map(|depth| own?.get(&names[..depth]));
        found.map_or(resource_type, String::as_str).to_owned()
    }

    /// The type in which that attribute was first met.
    pub fn owner(&self, resource_type: &str, names: &[String]) -> String {
        let identity = self.identity(resource_type, names);
        identity.split('.').next().filter(|_| identity != resource_type).unwrap_or(resource_type).to_owned()
    }

    /// Whether a place is in a large block that many kinds have, such as the pod spec.
    pub fn is_shared(&self, resource_type: &str, names: &[String]) -> bool {
        let own = self.identities.get(resource_type);
        (1..=names.len()).filter_map(|depth| own?.get(&names[..depth])).any(|block| self.shared.contains(block))
    }
}

fn walk(
    node: &Node,
    names: &[String],
    own: First,
    met: &mut HashMap<String, First>,
    identities: &mut BTreeMap<Names, String>,
) {
    let (identity, kind) = if node.is_group() {
        let size = node.size();
        let kind = if size > SHARED_BY_KINDS { "" } else { &own.1 };
        let name = names.last().filter(|_| size <= ALIKE_BY_CHANCE);
        met.entry(format!("{kind} {name:?} {}", node.outline())).or_insert(own).clone()
    } else {
        own
    };
    for (name, child) in node.settable_children() {
        walk(child, &child_of(names, name), (format!("{identity}.{name}"), kind.clone()), met, identities);
    }
    identities.insert(names.to_vec(), identity);
}
