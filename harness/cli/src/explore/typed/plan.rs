//! What to explore, and in which order: each attribute once before any twice.

use std::collections::{BTreeMap, HashSet};

use sha2::{Digest, Sha256};
use tfconform_base::{Error, Result, suggestion};

use super::{
    catalog::Catalog,
    prototype::Prototype,
    resources::UserResource,
    schema::{Form, Names, Node},
};
use crate::{
    explore::{
        case::Lifecycle,
        seeds::{DATA, Seeds},
    },
    matrix::ShardChoice,
};

/// So many attributes of a shared block are tried in each kind, since each has its own code to update the block.
const SAMPLE: usize = 12;

/// Which of an attribute's cases a round has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variations {
    /// Those of `First`, and beside them the creations with unusual values and with all values at once.
    Opening,
    /// Set and remove or, for what cannot be removed, another value.
    First,
    Further,
    None,
}

pub type Round = (Variations, &'static [Lifecycle]);

/// These are what a search with no budget runs.
pub const ONE_PASS: [Round; 3] = [
    (Variations::Opening, &[Lifecycle::Update]),
    (Variations::None, &[Lifecycle::ImportBlock, Lifecycle::Upgrade, Lifecycle::Read]),
    (Variations::Further, &[Lifecycle::Update]),
];
/// The first round for a shared block, which is large, and whose updates may all fail in one way.
pub const SET_AND_REMOVE: Round = (Variations::First, &[Lifecycle::Update]);
pub const LATER: [Round; 2] = [
    (Variations::First, &[Lifecycle::ImportBlock, Lifecycle::Upgrade]),
    (Variations::Further, &[Lifecycle::ImportBlock, Lifecycle::Upgrade]),
];

/// An attribute or a block of a prototype.
pub type Place<'a> = (&'a Prototype<'a>, &'a Names);

/// A type's name also stands for the data source of that name.
pub fn is_named(named: &[String], name: &str) -> bool {
    named.iter().any(|wanted| wanted == "all" || wanted == name || Some(wanted.as_str()) == name.strip_prefix(DATA))
}

/// The names of the catalog that `--resource` asks for. `gone` are those that only the baseline has.
pub fn chosen<'a>(catalog: &'a Catalog, named: &[String], gone: &[&String]) -> Result<Vec<&'a str>> {
    let all = || catalog.types.iter().map(|(name, _)| name.as_str());
    let is_known = |wanted: &String| {
        let is_it = |name: &str| is_named(std::slice::from_ref(wanted), name);
        all().any(is_it) || gone.iter().any(|name| is_it(name))
    };
    match named.iter().find(|name| !is_known(name)) {
        Some(unknown) => Err(Error::Usage(format!(
            "--resource {unknown}: the provider has no such type{}",
            suggestion::for_name(unknown, all())
        ))),
        None => Ok(all().filter(|name| is_named(named, name)).collect()),
    }
}

/// The error says why a type cannot be explored, and continues its name.
pub fn prototype<'a>(catalog: &'a Catalog, seeds: &'a Seeds, resource_type: &str) -> Result<Prototype<'a>, String> {
    let (name, schema) = catalog.get(resource_type).ok_or("is not a type of this provider")?;
    let seed = seeds.of_type(name).map(|(_, seed)| seed);
    if let Some(reason) = seed.and_then(|seed| seed.skip.clone()) {
        return Err(reason);
    }
    if schema.children.values().any(|child| child.required && child.form == Form::Plain("dynamic".into())) {
        return Err("takes a value of any shape; explore it with a file of manifests".into());
    }
    let mut prototype = Prototype::new(name, schema, seeds);
    let namesake = |name: &str| catalog.get(name).map(|(name, schema)| Prototype::new(name, schema, seeds));
    if let Some(host) = seed.and_then(|seed| seed.host.as_ref()) {
        prototype.host = Some(Box::new(namesake(host).ok_or(format!("needs {host}, which this provider lacks"))?));
    } else if let Some(host) = name.strip_prefix(DATA).filter(|host| catalog.get(host).is_some()) {
        let host = self::prototype(catalog, seeds, host)?;
        prototype = prototype.aimed_at(&host.base);
        prototype.host = Some(Box::new(host));
    }
    let reader = namesake(&format!("{DATA}{name}")).filter(|reader| reader.seed.skip.is_none());
    prototype.reader = reader.map(|reader| Box::new(reader.aimed_at(&prototype.base)));
    Ok(prototype)
}

pub fn users_prototype<'a>(
    catalog: &'a Catalog,
    seeds: &'a Seeds,
    resource: &UserResource,
) -> Result<Prototype<'a>, String> {
    let prototype = prototype(catalog, seeds, &resource.resource_type)?;
    if prototype.seed.no_copy {
        return Err("may stand for something real, which a copy could harm; explore it with --resource".into());
    }
    if prototype.host.is_some() || prototype.seed.needs.is_some() {
        return Err("writes to an object that it does not make; explore it with --resource".into());
    }
    Ok(prototype.starting_from(&resource.configuration, resource.label.clone()))
}

/// The places of one shard. Each identity is in one of the first three lists, in the first prototype that has it.
#[derive(Default)]
pub struct Places<'a> {
    /// Those whose schema is not as in the baseline, and their siblings, whose code has probably changed too.
    pub changed: Vec<Place<'a>>,
    pub own: Vec<Place<'a>>,
    /// Those in a block that several kinds have.
    pub shared: Vec<Place<'a>>,
    pub copies: Vec<Place<'a>>,
    /// For each kind, a few attributes from all over its shared blocks.
    pub samples: Vec<Place<'a>>,
    /// For each prototype, the attribute that is likeliest to be updated in place.
    pub one_each: Vec<Place<'a>>,
}

impl<'a> Places<'a> {
    /// In a user's resource only what is written, and what could stand beside that, is explored.
    pub fn of(
        prototypes: &[&'a Prototype<'a>],
        catalog: &'a Catalog,
        baseline: &BTreeMap<String, Node>,
        shard: Option<ShardChoice>,
    ) -> Self {
        let (mut met, mut kinds, mut places) = (HashSet::new(), HashSet::new(), Self::default());
        for prototype @ Prototype { resource_type, schema, origin, .. } in prototypes.iter().copied() {
            let is_near =
                |names: &Names| super::configuration::get(&prototype.base, &names[..names.len() - 1]).is_some();
            let is_open =
                |names: &Names| prototype.skip_reason(names).is_none() && (origin.is_none() || is_near(names));
            let open = Vec::from_iter(catalog.places(resource_type).filter(|(names, _)| is_open(names)));
            let node = |names: &Names| schema.at(names).expect("a place of the schema");
            let attributes = || open.iter().map(|(names, _)| *names).filter(|names| !node(names).is_group());
            let is_map = |names: &Names| matches!(&node(names).form, Form::Plain(value_type) if value_type[0] == "map");
            let likeliest = attributes().min_by_key(|names| (!is_map(names), !prototype.is_sent(names), names.len()));
            places.one_each.extend(likeliest.filter(|_| is_in(shard, resource_type)).map(|names| (prototype, names)));

            let is_changed = |names: &&Names| {
                let (new, old) = (node(names), baseline.get(*resource_type).and_then(|old| old.at(names)));
                !baseline.is_empty() && old.is_none_or(|old| !new.is_group() && old != new)
            };
            let changed = open.iter().map(|(names, _)| *names).filter(is_changed);
            let changed_blocks: HashSet<&[String]> = changed.map(|names| &names[..names.len() - 1]).collect();

            let mut shared = Vec::new();
            for (names, identity) in open.iter().copied().filter(|(_, identity)| is_in(shard, identity)) {
                let is_shared = catalog.is_shared(resource_type, names);
                shared.extend((is_shared && !node(names).is_group()).then_some((prototype, names)));
                let list = if !met.insert((origin, identity)) {
                    &mut places.copies
                } else if changed_blocks.contains(&names[..names.len() - 1]) {
                    &mut places.changed
                } else if is_shared {
                    &mut places.shared
                } else {
                    &mut places.own
                };
                list.push((prototype, names));
            }
            if kinds.insert((origin, &prototype.kind)) {
                places.samples.extend(shared.iter().step_by(shared.len().div_ceil(SAMPLE).max(1)));
            }
        }
        places
    }
}

/// Neighbours stay together, and so do all places of a type that has up to twice `size`. The chunks are in a random order.
pub fn chunks<'a>(places: Vec<Place<'a>>, size: usize, random: &mut fastrand::Rng) -> Vec<Vec<Place<'a>>> {
    let types = places.chunk_by(|one, other| one.0.index == other.0.index);
    let mut chunks: Vec<Vec<Place>> = Vec::new();
    for part in types.flat_map(|own| own.chunks(if own.len() <= 2 * size { own.len() } else { size })) {
        match chunks.last_mut().filter(|last| last.len() + part.len() <= size) {
            Some(last) => last.extend(part),
            None => chunks.push(part.to_vec()),
        }
    }
    random.shuffle(&mut chunks);
    chunks
}

/// By a digest, so that a shard keeps its attributes when the provider gains one.
pub fn is_in(shard: Option<ShardChoice>, identity: &str) -> bool {
    let digest = Sha256::digest(identity);
    shard.is_none_or(|shard| shard.has(usize::from(u16::from_be_bytes([digest[0], digest[1]]))))
}
