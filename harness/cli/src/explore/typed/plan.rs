//! What to explore, and in which order: each attribute once before any twice.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use tfconform_base::{
    error::{Error, Result},
    suggestion,
};

use super::{
    catalog::Catalog,
    prototype::Prototype,
    resources::UserResource,
    schema::{Form, Names},
};
use crate::{
    explore::{case::Lifecycle, seeds::Seeds},
    matrix::ShardChoice,
};

/// Which of an attribute's cases a round has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variations {
    /// Set and remove or, for what cannot be removed, another value.
    First,
    Further,
    None,
}

pub type Round = (Variations, &'static [Lifecycle]);

/// These are what a search with no budget runs.
pub const ONE_PASS: [Round; 3] = [
    (Variations::First, &[Lifecycle::Update]),
    (Variations::Further, &[Lifecycle::Update]),
    (Variations::None, &[Lifecycle::ImportBlock, Lifecycle::Upgrade]),
];
pub const LATER: [Round; 2] = [
    (Variations::First, &[Lifecycle::ImportBlock, Lifecycle::Upgrade]),
    (Variations::Further, &[Lifecycle::ImportBlock, Lifecycle::Upgrade]),
];

/// An attribute or a block of a prototype.
pub type Place<'a> = (&'a Prototype<'a>, &'a Names);

/// The names of the catalog that `--resource` asks for. `gone` are those that only the baseline has.
pub fn chosen<'a>(catalog: &'a Catalog, named: &[String], gone: &[&String]) -> Result<Vec<&'a str>> {
    let all = || catalog.types.iter().map(|(name, _)| name.as_str());
    match named.iter().find(|name| *name != "all" && catalog.get(name).is_none() && !gone.contains(name)) {
        Some(unknown) => Err(Error::Usage(format!(
            "--resource {unknown}: the provider has no such type{}",
            suggestion::for_name(unknown, all())
        ))),
        None => Ok(all().filter(|name| named.iter().any(|wanted| wanted == "all" || wanted == name)).collect()),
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
    if let Some(host) = seed.and_then(|seed| seed.host.as_ref()) {
        let (name, schema) = catalog.get(host).ok_or(format!("needs {host}, which this provider lacks"))?;
        prototype.host = Some(Box::new(Prototype::new(name, schema, seeds)));
    }
    Ok(prototype)
}

pub fn users_prototype<'a>(
    catalog: &'a Catalog,
    seeds: &'a Seeds,
    resource: &UserResource,
) -> Result<Prototype<'a>, String> {
    let prototype = prototype(catalog, seeds, &resource.resource_type)?;
    if prototype.host.is_some() {
        return Err("writes to an object that it does not make; explore it with --resource".into());
    }
    Ok(prototype.starting_from(&resource.configuration, resource.label.clone()))
}

/// The places of this shard: first one of each identity, and then the copies of those.
///
/// In a user's resource only what is written, and what could stand beside that, is explored.
pub fn places<'a>(
    prototypes: &[&'a Prototype<'a>],
    catalog: &'a Catalog,
    shard: Option<ShardChoice>,
) -> [Vec<Place<'a>>; 2] {
    let (mut met, mut places) = (HashSet::new(), [Vec::new(), Vec::new()]);
    for prototype in prototypes {
        for (names, identity) in catalog.places(prototype.resource_type) {
            let is_near = super::configuration::get(&prototype.base, &names[..names.len() - 1]).is_some();
            if is_in(shard, identity)
                && prototype.skip_reason(names).is_none()
                && (is_near || prototype.origin.is_none())
            {
                places[usize::from(!met.insert((&prototype.origin, identity)))].push((*prototype, names));
            }
        }
    }
    places
}

/// Neighbours stay together, and the chunks are in a random order.
pub fn chunks<'a>(places: Vec<Place<'a>>, size: usize, random: &mut fastrand::Rng) -> Vec<Vec<Place<'a>>> {
    let mut chunks = Vec::from_iter(places.chunks(size).map(<[_]>::to_vec));
    random.shuffle(&mut chunks);
    chunks
}

/// By a digest, so that a shard keeps its attributes when the provider gains one.
fn is_in(shard: Option<ShardChoice>, identity: &str) -> bool {
    let digest = Sha256::digest(identity);
    shard.is_none_or(|shard| shard.has(usize::from(u16::from_be_bytes([digest[0], digest[1]]))))
}
