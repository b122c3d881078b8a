//! Which values the remaining blocks need, followed through locals, variables and outputs. Only those need an input.
//! An engine evaluates the others too, so any of them that can't be computed here is made null.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::{
    Place, Request,
    draft::Draft,
    folder::Definition,
    syntax::{Reference, Step},
};

/// A module's path in the copy, and an address in it: `local.a`, `var.a`, `output.a`, or something foreign.
pub type Node<'a> = (&'a str, String);

pub struct Usage<'a> {
    /// Each foreign thing that is needed, and the paths into it that are used.
    pub needed: BTreeMap<Node<'a>, BTreeSet<Vec<Step>>>,
    /// Locals, variables and outputs to make null.
    pub dropped: BTreeSet<Node<'a>>,
    /// Needed calls of a foreign provider's function.
    pub functions: Vec<(Place, String)>,
}

/// One reference, resolved.
#[derive(Clone)]
struct Use<'a> {
    node: Node<'a>,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Value,
    Foreign(Vec<Step>),
    Function(Place),
}

#[derive(Default)]
struct Graph<'a> {
    uses: HashMap<Node<'a>, Vec<Use<'a>>>,
    /// By the blocks that stay, and by the text that was taken out.
    by_kept: Vec<Use<'a>>,
    by_removed: Vec<Use<'a>>,
}

impl<'a> Usage<'a> {
    pub fn of(drafts: &IndexMap<&'a str, Draft<'a>>, request: &Request<'_>) -> Self {
        let mut graph = Graph::default();
        for (path, draft) in drafts {
            add_module(&mut graph, &Scope { path, draft, drafts, request });
        }
        let is_foreign = |used: &Use<'_>| !matches!(used.kind, Kind::Value);
        let uses_foreign = graph.uses.iter().filter(|(_, uses)| uses.iter().any(is_foreign));
        let from_outside = graph.dependents(uses_foreign.map(|(node, _)| node.clone()).collect());

        // A new release can break an output too, so each that can be computed is.
        let outputs = drafts[""].module.folder.named("output.").map(|name| ("", format!("output.{name}")));
        let outputs = outputs.filter(|node| !from_outside.contains(node)).map(|node| Use { node, kind: Kind::Value });
        let roots: Vec<Use<'a>> = graph.by_kept.iter().cloned().chain(outputs).collect();

        let mut usage = Self { needed: BTreeMap::new(), dropped: BTreeSet::new(), functions: Vec::new() };
        let mut live = HashSet::new();
        for Use { node, kind } in graph.reach(&roots) {
            live.insert(node);
            match kind {
                Kind::Value => {}
                Kind::Foreign(path) => drop(usage.needed.entry(node.clone()).or_default().insert(path.clone())),
                Kind::Function(place) => usage.functions.push((place.clone(), node.1.clone())),
            }
        }
        // What fed only a removed block may be a credential with no value here, or read a file in the user's home.
        let orphans =
            graph.reach(&graph.by_removed).into_iter().map(|used| &used.node).filter(|node| !live.contains(node));
        let unknown = graph.dependents(orphans.cloned().collect()).into_iter().chain(from_outside);
        let is_value = |(_, address): &Node<'_>| ["local.", "var.", "output."].iter().any(|it| address.starts_with(it));
        usage.dropped = unknown.filter(|node| !live.contains(node) && is_value(node)).collect();
        usage
    }
}

impl<'a> Graph<'a> {
    /// These uses, and all that they lead to.
    fn reach<'g>(&'g self, roots: &'g [Use<'a>]) -> Vec<&'g Use<'a>> {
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
    fn dependents(&self, mut pending: Vec<Node<'a>>) -> HashSet<Node<'a>> {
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
}

struct Scope<'s, 'a> {
    path: &'a str,
    draft: &'s Draft<'a>,
    drafts: &'s IndexMap<&'a str, Draft<'a>>,
    request: &'s Request<'s>,
}

impl<'a> Scope<'_, 'a> {
    fn references(&self, definition: Definition<'a>) -> &'a [Reference] {
        self.draft.module.folder.files[definition.file].references_in(&definition.entry.span)
    }

    fn resolve(&self, file: usize, reference: &Reference) -> Vec<Use<'a>> {
        let module = self.draft.module;
        let Some((subject, length)) = reference.subject() else { return Vec::new() };
        let rest = reference.steps[length..].iter().map(|(step, _)| step.clone());
        let here = |address, kind| vec![Use { node: (self.path, address), kind }];
        match (reference.name(0), reference.name(1), reference.name(2)) {
            _ if module.foreign.contains(&subject) => here(subject, Kind::Foreign(rest.collect())),
            (Some("local" | "var"), ..) if module.folder.has(&subject) => here(subject, Kind::Value),
            (Some("provider"), Some(name), Some(function))
                if name != "terraform" && self.request.provider(&module.folder.source(name)).is_none() =>
            {
                let place = module.folder.files[file].place(reference.start);
                here(format!("provider::{name}::{function}"), Kind::Function(place))
            }
            (Some("module"), Some(name), _) if module.calls.contains_key(name) => {
                let target = module.calls[name].target.as_str();
                let folder = &self.drafts[target].module.folder;
                let named =
                    (2..4).find_map(|at| reference.name(at)).filter(|name| folder.has(&format!("output.{name}")));
                let outputs = named.map_or_else(|| folder.named("output.").collect(), |named| vec![named]).into_iter();
                outputs.map(|output| Use { node: (target, format!("output.{output}")), kind: Kind::Value }).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn add_module<'a>(graph: &mut Graph<'a>, scope: &Scope<'_, 'a>) {
    let (module, path) = (scope.draft.module, scope.path);
    let is_gone: Vec<_> = scope.draft.edits.iter().map(|edits| edits.covered()).collect();
    let uses = |definition: Definition<'a>, gone: bool| -> Vec<Use<'a>> {
        let references = scope.references(definition).iter().filter(|it| is_gone[definition.file](it.start) == gone);
        // A whole module in the text that is gone is most often a `depends_on`, which used none of its outputs.
        let references = references.filter(|it| !(gone && it.name(0) == Some("module") && it.steps.len() == 2));
        references.flat_map(|reference| scope.resolve(definition.file, reference)).collect()
    };
    for (file, text) in module.folder.files.iter().enumerate() {
        for block in text.entries.iter().map(|entry| Definition { file, entry }) {
            graph.by_removed.extend(uses(block, true));
            let name = block.entry.label(0);
            let mut add = |node: Node<'a>, from| graph.uses.entry(node).or_default().extend(uses(from, false));
            match (block.entry.name.as_str(), module.calls.get(name)) {
                ("locals", _) => block.children().for_each(|it| add((path, format!("local.{}", it.entry.name)), it)),
                ("variable", _) => add((path, format!("var.{name}")), block),
                ("output", _) => add((path, format!("output.{name}")), block),
                ("module", Some(call)) => {
                    for argument in block.children() {
                        let variable = format!("var.{}", argument.entry.name);
                        match scope.drafts[call.target.as_str()].module.folder.has(&variable) {
                            true => add((&call.target, variable), argument),
                            false => graph.by_kept.extend(uses(argument, false)),
                        }
                    }
                }
                _ => graph.by_kept.extend(uses(block, false)),
            }
        }
    }
    // A stand-in has as many instances as the block that it stands for.
    for address in &module.foreign {
        let repetition = module.folder.repetition(address).map(|repetition| uses(repetition, true));
        graph.uses.insert((path, address.clone()), repetition.unwrap_or_default());
    }
}
