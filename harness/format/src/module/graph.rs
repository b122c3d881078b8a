//! What refers to what in a tree of modules, through locals, variables and outputs.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use indexmap::IndexMap;

use super::{
    Request,
    draft::Draft,
    folder::Definition,
    reads,
    syntax::{File, Reference},
    tree::Tree,
};

/// A module's path in the copy, and an address in it: `local.a`, `var.a`, `output.a`, or that of a block.
pub type Node<'a> = (&'a str, String);

/// One reference, resolved.
#[derive(Clone)]
pub struct Use<'a> {
    pub node: Node<'a>,
    pub kind: Kind,
    pub file: &'a File,
    pub reference: &'a Reference,
    /// How many of its steps name the node.
    pub taken: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A local, a variable or an output.
    Value,
    /// A resource or a data source that runs.
    Running,
    /// An `ephemeral` block that runs, or `terraform.applying`.
    Ephemeral,
    Foreign,
    /// A foreign provider's function.
    Function,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub uses: HashMap<Node<'a>, Vec<Use<'a>>>,
    /// The expressions that give each local, variable and output its value.
    pub expressions: HashMap<Node<'a>, Vec<Range<usize>>>,
    /// By the blocks that stay, and by the text that was taken out.
    pub by_kept: Vec<Use<'a>>,
    pub by_removed: Vec<Use<'a>>,
    /// Those of the removed text that are for a value, and of those the ones in foreign blocks.
    pub read_by_removed: Vec<Use<'a>>,
    pub read_by_foreign: Vec<Use<'a>>,
    /// For each block that stays: by what decides how many instances it has.
    pub by_counts: Vec<(Node<'a>, Vec<Use<'a>>)>,
}

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub tree: &'a Tree,
    pub request: Request<'a>,
}

impl<'a> Resolver<'a> {
    /// The nodes that a reference in the module at `path` names, each with the number of steps that this takes.
    pub fn nodes(self, path: &str, reference: &Reference) -> Vec<(Node<'a>, Kind, usize)> {
        let (path, module) = self.tree.modules.get_key_value(path).expect("a module of the tree");
        let Some((subject, length)) = reference.subject() else { return Vec::new() };
        let here = |address, kind| vec![((path.as_str(), address), kind, length)];
        match (reference.name(0), reference.name(1), reference.name(2)) {
            _ if module.foreign.contains(&subject) => here(subject, Kind::Foreign),
            (Some("local" | "var"), ..) if module.folder.has(&subject) => here(subject, Kind::Value),
            (Some("provider"), Some(name), Some(function))
                if name != "terraform" && self.request.provider(&module.folder.source(name)).is_none() =>
            {
                here(format!("provider::{name}::{function}"), Kind::Function)
            }
            (Some("module"), Some(name), _) if module.calls.contains_key(name) => {
                let target = module.calls[name].target.as_str();
                let folder = &self.tree.modules[target].folder;
                let node = |output: &str, taken| ((target, format!("output.{output}")), Kind::Value, taken);
                let named =
                    (2..4).find_map(|at| Some(node(reference.name(at)?, at + 1))).filter(|(it, ..)| folder.has(&it.1));
                named.map_or_else(
                    || folder.named("output.").map(|it| node(it, usize::MAX)).collect(),
                    |named| vec![named],
                )
            }
            (Some("ephemeral"), ..) | (Some("terraform"), Some("applying"), _) => here(subject, Kind::Ephemeral),
            _ if module.folder.resource(&subject).is_some() => here(subject, Kind::Running),
            _ => Vec::new(),
        }
    }
}

impl<'a> Graph<'a> {
    pub fn of(drafts: &IndexMap<&'a str, Draft<'a>>, resolver: Resolver<'a>) -> Self {
        let mut graph = Self::default();
        drafts.iter().for_each(|(path, draft)| graph.add_module(path, draft, resolver));
        graph
    }

    /// These uses, and all that they lead to.
    pub fn reach<'g>(&'g self, roots: &'g [Use<'a>]) -> Vec<&'g Use<'a>> {
        let (mut found, mut seen, mut next) = (Vec::from_iter(roots), HashSet::new(), 0);
        while let Some(used) = found.get(next).copied() {
            if seen.insert(&used.node) {
                found.extend(self.uses.get(&used.node).into_iter().flatten());
            }
            next += 1;
        }
        found
    }

    /// These nodes, and all that are computed from them.
    pub fn dependents(&self, mut pending: Vec<Node<'a>>) -> HashSet<Node<'a>> {
        let mut users = HashMap::<_, Vec<_>>::new();
        for (user, uses) in &self.uses {
            uses.iter().for_each(|used| users.entry(&used.node).or_default().push(user));
        }
        let mut found = HashSet::new();
        while let Some(node) = pending.pop() {
            if !found.contains(&node) {
                pending.extend(users.get(&node).into_iter().flatten().map(|user| (*user).clone()));
                found.insert(node);
            }
        }
        found
    }

    /// The nodes that are computed from such a use.
    pub fn computed_from(&self, is_source: impl Fn(&Use<'a>) -> bool) -> HashSet<Node<'a>> {
        let direct = self.uses.iter().filter(|(_, uses)| uses.iter().any(&is_source));
        self.dependents(direct.map(|(node, _)| node.clone()).collect())
    }

    fn add_module(&mut self, path: &'a str, draft: &Draft<'a>, resolver: Resolver<'a>) {
        let (module, folder) = (draft.module, &draft.module.folder);
        let is_gone: Vec<_> = draft.edits.iter().map(|edits| edits.covered()).collect();
        let uses = |definition: Definition<'a>, gone: bool| -> Vec<Use<'a>> {
            let file = &folder.files[definition.file];
            let references = file.references_in(&definition.entry.span).iter();
            let references = references.filter(|it| is_gone[definition.file](it.start) == gone);
            // A whole module in the text that is gone is most often a `depends_on`, which used none of its outputs.
            let references = references.filter(|it| !(gone && it.name(0) == Some("module") && it.steps.len() == 2));
            let resolve = |reference: &'a Reference| {
                let nodes = resolver.nodes(path, reference).into_iter();
                nodes.map(move |(node, kind, taken)| Use { node, kind, file, reference, taken })
            };
            references.flat_map(resolve).collect()
        };
        for block in folder.top_level() {
            self.by_removed.extend(uses(block, true));
            let (kind, name) = (block.entry.name.as_str(), block.entry.label(0));
            for child in block.children().filter(|child| reads::is_value(kind, &child.entry.name)) {
                self.read_by_removed.extend(uses(child, true));
            }
            let mut add = |node: Node<'a>, from: Definition<'a>| {
                let expression =
                    from.entry.child("value").filter(|_| kind == "output").unwrap_or(from.entry).expression.clone();
                self.expressions.entry(node.clone()).or_default().extend(expression);
                self.uses.entry(node).or_default().extend(uses(from, false));
            };
            match (kind, module.calls.get(name)) {
                ("locals", _) => block.children().for_each(|it| add((path, format!("local.{}", it.entry.name)), it)),
                ("variable", _) => add((path, format!("var.{name}")), block),
                ("output", _) => add((path, format!("output.{name}")), block),
                ("module", Some(call)) => {
                    let mut others = Vec::new();
                    for argument in block.children() {
                        let variable = format!("var.{}", argument.entry.name);
                        match resolver.tree.modules[&call.target].folder.has(&variable) {
                            true => add((&call.target, variable), argument),
                            false => others.extend(uses(argument, false)),
                        }
                    }
                    self.by_kept.extend(others);
                }
                _ => self.by_kept.extend(uses(block, false)),
            }
        }
        for address in folder.addresses() {
            let instances = folder.instances(address);
            if module.foreign.contains(address) {
                // A stand-in has as many instances as the block that it stands for.
                self.uses.insert((path, address.to_owned()), instances.map(|it| uses(it, true)).unwrap_or_default());
                let arguments = folder.definitions(address).flat_map(Definition::children);
                let values = arguments.filter(|child| reads::is_value("resource", &child.entry.name));
                self.read_by_foreign.extend(values.flat_map(|child| uses(child, true)));
            } else if let Some(instances) = instances.filter(|it| !has_fixed_keys(draft, *it)) {
                self.by_counts.push(((path, address.to_owned()), uses(instances, false)));
            }
        }
    }
}

/// Whether a `for_each` is a map whose keys are spelled out, there or in a local. Its values then decide nothing.
fn has_fixed_keys(draft: &Draft<'_>, instances: Definition<'_>) -> bool {
    let (folder, value) = (&draft.module.folder, &instances.entry.value);
    let local = value.as_str().filter(|it| it.starts_with("local.")).and_then(|it| folder.definitions(it).last());
    let map = local.map_or(value, |local| &local.entry.value).as_object();
    map.is_some_and(|map| map.keys().all(|key| !key.contains(['.', '(', '$'])))
}
