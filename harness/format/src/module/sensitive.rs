//! Which of a root module's variables hold secrets. An error can quote one before any plan has marked it.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    folder::Definition,
    tree::{Module, Tree},
};

/// The names of the variables that are marked sensitive, here or in a module that they are passed to, or that go
/// into the data of a Secret. The second list has the values that such places spell out.
pub fn variables(tree: &Tree) -> (HashSet<&str>, Vec<Value>) {
    let mut values = Vec::new();
    (of_module(tree, tree.root(), &mut values), values)
}

fn of_module<'a>(tree: &'a Tree, module: &'a Module, values: &mut Vec<Value>) -> HashSet<&'a str> {
    let folder = &module.folder;
    let is_marked = |name: &&str| {
        let is_set = |mark| folder.argument(&format!("var.{name}"), mark).is_some_and(|it| it.entry.value == true);
        is_set("sensitive") || is_set("ephemeral")
    };
    let mut names: HashSet<&str> = folder.named("var.").filter(is_marked).collect();

    let mut pending: Vec<Definition<'_>> = Vec::new();
    for address in folder.addresses().filter(|address| !module.foreign.contains(*address)) {
        if folder.resource(address).is_some_and(|(kind, _)| kind.contains("secret")) {
            pending.extend(["data", "binary_data"].into_iter().filter_map(|name| folder.argument(address, name)));
        }
    }
    for (name, call) in &module.calls {
        let inner = of_module(tree, &tree.modules[&call.target], values);
        pending.extend(inner.into_iter().filter_map(|variable| folder.argument(&format!("module.{name}"), variable)));
    }
    let mut seen = HashSet::new();
    while let Some(Definition { file, entry }) = pending.pop() {
        values.extend(entry.is_literal.then(|| entry.value.clone()));
        for reference in folder.files[file].references_in(&entry.span) {
            match (reference.name(0), reference.name(1)) {
                (Some("var"), Some(name)) => drop(names.insert(name)),
                (Some("local"), Some(name)) if seen.insert(name) => {
                    pending.extend(folder.definitions(&format!("local.{name}")));
                }
                _ => {}
            }
        }
    }
    names
}
