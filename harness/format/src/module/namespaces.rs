//! The namespaces that a plan uses and does not create. The real cluster has them already.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Rules;

/// `planned` has each resource's type, its planned values and the rules of its provider.
pub fn assumed_namespaces<'a>(planned: impl IntoIterator<Item = (&'a str, &'a Value, &'a Rules)>) -> BTreeSet<String> {
    let (mut used, mut created) = (BTreeSet::new(), BTreeSet::new());
    for (kind, values, rules) in planned {
        let name = |pointer: &String| values.pointer(pointer)?.as_str().filter(|name| !name.is_empty());
        used.extend(rules.namespaces.used.iter().filter_map(name));
        let creating = rules.namespaces.created.iter().filter(|rule| {
            rule.types.iter().any(|listed| listed == kind)
                && rule.when.iter().all(|(pointer, wanted)| values.pointer(pointer) == Some(wanted))
        });
        created.extend(creating.filter_map(|rule| name(&rule.name)));
    }
    used.difference(&created).map(|name| name.to_string()).collect()
}
