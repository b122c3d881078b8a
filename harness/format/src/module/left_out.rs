//! Lists what a copy does not run, so that a rehearsal can tell when that is what changes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{LeftOut, draft::Draft, reads, tree::Route, usage::Usage};

/// White space does not count, so that formatting a file changes nothing.
pub fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(String::from_iter(text.split_whitespace()))[..6])
}

/// The foreign blocks of one route's module, and the values that feed them. `given` are the root module's variables.
pub fn of_route(
    route: &Route<'_>,
    draft: &Draft<'_>,
    usage: &Usage<'_>,
    given: &BTreeMap<String, Value>,
) -> Vec<(String, LeftOut)> {
    let (module, folder) = (route.module, &route.module.folder);
    let feeds = |address: &&str| usage.feeds_foreign.contains(&(route.path, (*address).to_owned()));
    let describe = |address: &str| {
        let mut arguments = Vec::new();
        for block in folder.definitions(address) {
            arguments.extend(block.entry.expression.clone().map(|span| (String::new(), block, span)));
            reads::gather(block, "resource", "", &mut arguments);
        }
        arguments.retain(|(name, it, span)| name != "description" && !draft.compared.contains(&(it.file, span.start)));
        let mut texts: Vec<String> =
            arguments.into_iter().map(|(name, it, span)| name + &folder.files[it.file].text[span]).collect();
        let inside = address.strip_prefix("module.").and_then(|name| module.left_out_calls.get(name));
        texts.extend(inside.map(|inside| inside.digest.clone()));
        let variable = address.strip_prefix("var.").filter(|_| route.path.is_empty());
        texts.extend(variable.and_then(|name| given.get(name)).map(Value::to_string));
        texts.sort();
        let own = folder.resource(address).filter(|_| folder.is_managed(address)).map(|(_, name)| folder.source(name));
        let providers: BTreeSet<String> = inside.iter().flat_map(|it| it.providers.clone()).chain(own).collect();
        (
            format!("{}{address}", route.prefix),
            LeftOut { place: folder.place_of(address), providers, digest: digest(&texts.join("\0")) },
        )
    };
    module.foreign.iter().map(String::as_str).chain(folder.addresses().filter(feeds)).map(describe).collect()
}
