//! What the files of a run say about each resource, at any depth of module: what it sets, and what that depends on.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::json;

use super::{
    address::join,
    folder::{Definition, Folder},
    remote::{MANIFEST, Manifest},
};
use crate::hcl::{Address, syntax::File};

/// The names in a resource that belong to the engine.
pub const META_ARGUMENTS: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

#[derive(Debug)]
pub struct Declarations {
    /// By the names of the calls that lead to a module, joined by dots. The error says why it cannot be read.
    modules: HashMap<String, Result<Folder, String>>,
}

/// The block of one resource or data source, with its overrides.
pub struct Declaration<'a> {
    all: &'a Declarations,
    module: String,
    folder: &'a Folder,
    block: String,
}

/// An argument that a block sets.
pub struct Argument<'a> {
    /// Those of the blocks around it, and its own.
    pub names: Vec<&'a str>,
    /// Its value, if that needs no evaluation.
    pub literal: Option<&'a Value>,
    /// It, and the `for_each` of each `dynamic` block around it.
    definitions: Vec<Definition<'a>>,
}

/// What an argument's value is made from, through any locals, variables and outputs.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sources {
    pub resource: bool,
    pub data_source: bool,
}

impl Declarations {
    /// `files` are those that an engine was given, by their paths from the root module.
    pub fn of(files: &IndexMap<String, String>) -> Self {
        let manifest: Manifest =
            files.get(MANIFEST).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let mut names: HashMap<String, BTreeSet<String>> = HashMap::new();
        let texts: HashMap<String, &String> = files.iter().map(|(path, text)| (join("", path), text)).collect();
        for path in texts.keys() {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            names.entry(folder.to_owned()).or_default().insert(name.to_owned());
        }
        let read = |folder: &str| {
            let parse = |name: &str| File::parse(Path::new(name), texts[&join(folder, name)].clone(), true);
            let names = names.get(&join("", folder)).cloned().unwrap_or_default();
            Folder::of(Path::new(folder), &names, true, parse).map_err(|error| error.to_string())
        };
        let called = manifest.modules.iter().filter(|record| !record.key.is_empty());
        let called = called.map(|record| (record.key.clone(), read(&record.dir)));
        Self { modules: called.chain([(String::new(), read(""))]).collect() }
    }

    /// The error says why the block cannot be read.
    pub fn of_resource(&self, address: &str) -> Result<Declaration<'_>, String> {
        let missing = || format!("{address} is not in the configuration");
        let address = Address::parse(address).ok_or_else(missing)?;
        let module = address.modules().join(".");
        let folder = self.modules.get(&module).ok_or_else(missing)?.as_ref()?;
        Ok(Declaration { all: self, module, folder, block: address.block_in_module() })
    }

    fn folder(&self, module: &str) -> Option<&Folder> {
        self.modules.get(module)?.as_ref().ok()
    }
}

impl<'a> Declaration<'a> {
    /// The entries of its `ignore_changes`, as they are written.
    pub fn ignore_changes(&self) -> Vec<&'a str> {
        let blocks = self.folder.definitions(&self.block).filter_map(|block| block.entry.child("lifecycle"));
        let last = blocks.filter_map(|lifecycle| lifecycle.child("ignore_changes")).last();
        last.into_iter().flat_map(|entry| json::descendants(&entry.value)).filter_map(Value::as_str).collect()
    }

    pub fn arguments(&self) -> Vec<Argument<'a>> {
        let mut own: IndexMap<&str, Vec<Definition>> = IndexMap::new();
        for block in self.folder.definitions(&self.block) {
            // An override replaces all that has the same name.
            block.children().for_each(|child| drop(own.shift_remove(child.entry.gives())));
            block.children().for_each(|child| own.entry(child.entry.gives()).or_default().push(child));
        }
        let mut found = Vec::new();
        for definition in own.into_values().flatten().filter(|it| !META_ARGUMENTS.contains(&it.entry.name.as_str())) {
            add_arguments(definition, &[], &[], &mut found);
        }
        found
    }

    pub fn sources(&self, argument: &Argument<'a>) -> Sources {
        let own = argument.definitions.iter().copied().chain(self.folder.repetition(&self.block));
        let mut pending =
            Vec::from_iter(own.filter(|_| argument.literal.is_none()).map(|it| (self.module.clone(), it)));
        let (mut sources, mut seen) = (Sources::default(), HashSet::new());
        while let Some((module, definition)) = pending.pop() {
            let Some(folder) = self.all.folder(&module) else { continue };
            let references = folder.files[definition.file].references_in(&definition.entry.span);
            for (subject, _) in references.iter().filter_map(|reference| reference.subject()) {
                if !folder.has(&subject) || !seen.insert((module.clone(), subject.clone())) {
                    continue;
                }
                match subject.split_once('.').unwrap_or_default() {
                    ("var", name) => {
                        let (caller, call) = module.rsplit_once('.').unwrap_or(("", &module));
                        let given = self.all.folder(caller).into_iter().flat_map(|folder| {
                            let call = format!("module.{call}");
                            folder.argument(&call, name).into_iter().chain(folder.repetition(&call))
                        });
                        pending.extend(given.map(|it| (caller.to_owned(), it)));
                    }
                    ("module", name) => {
                        let called = if module.is_empty() { name.to_owned() } else { format!("{module}.{name}") };
                        let outputs = self.all.folder(&called).into_iter().flat_map(|folder| {
                            folder.named("output.").flat_map(|name| folder.definitions(&format!("output.{name}")))
                        });
                        pending.extend(outputs.map(|it| (called.clone(), it)));
                    }
                    ("data", _) => sources.data_source = true,
                    (kind, _) => {
                        sources.resource |= kind != "local";
                        pending.extend(folder.definitions(&subject).map(|it| (module.clone(), it)));
                    }
                }
            }
        }
        sources
    }
}

fn add_arguments<'a>(own: Definition<'a>, names: &[&'a str], around: &[Definition<'a>], found: &mut Vec<Argument<'a>>) {
    let (entry, names) = (own.entry, [names, &[own.entry.gives()]].concat());
    let named = |name: &'static str| own.children().filter(move |child| child.entry.name == name);
    if entry.name == "dynamic" {
        let around = Vec::from_iter(around.iter().copied().chain(named("for_each")));
        named("content").flat_map(Definition::children).for_each(|child| add_arguments(child, &names, &around, found));
    } else if entry.expression.is_none() || !entry.children.is_empty() {
        own.children().for_each(|child| add_arguments(child, &names, around, found));
    } else {
        let literal = (entry.is_literal && around.is_empty()).then_some(&entry.value);
        found.push(Argument { names, literal, definitions: [around, &[own]].concat() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declarations() -> Declarations {
        let calls =
            r#"{"Modules": [{"Key": "a", "Source": "./m", "Dir": "m"}, {"Key": "b", "Source": "./m", "Dir": "m"}]}"#;
        let root = r#"
            data "t" "read" {}
            resource "t" "this" {}
            locals { read = data.t.read.id }
            module "a" { size = local.read }
            module "b" { size = t.this.id }
        "#;
        let inner = r#"
            variable "size" {}
            resource "t" "this" {
              fixed = 1
              dynamic "port" {
                for_each = var.size
                content { number = port.value }
              }
              lifecycle { ignore_changes = [data["a"]] }
            }
        "#;
        let files = [(MANIFEST, calls), ("main.tf", root), ("m/main.tf", inner)];
        Declarations::of(&files.into_iter().map(|(path, text)| (path.into(), text.into())).collect())
    }

    #[test]
    fn a_resource_is_found_in_its_own_module() {
        let all = declarations();
        assert_eq!(all.of_resource("module.a.t.this[0]").unwrap().ignore_changes(), [r#"data["a"]"#]);
        assert!(all.of_resource("t.this").unwrap().ignore_changes().is_empty());
    }

    #[test]
    fn inputs_are_followed_through_variables_and_locals() {
        let all = declarations();
        let inputs = |address| {
            let declaration = all.of_resource(address).unwrap();
            let describe = |argument: &Argument<'_>| {
                let Sources { resource, data_source } = declaration.sources(argument);
                format!("{} {resource} {data_source}", argument.names.join("."))
            };
            Vec::from_iter(declaration.arguments().iter().map(describe))
        };
        assert_eq!(inputs("module.a.t.this"), ["fixed false false", "port.number false true"]);
        assert_eq!(inputs("module.b.t.this"), ["fixed false false", "port.number true false"]);
    }
}
