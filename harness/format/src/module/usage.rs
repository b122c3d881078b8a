//! Which values the remaining blocks need. Only those need an input. An engine evaluates the others too, so any of them
//! that can't be computed here is made null.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::{
    Place,
    draft::Draft,
    folder::Definition,
    graph::{Graph, Kind, Node, Resolver, Use},
    made_up::{self, Turn},
    syntax::{Reference, Step},
    tree::{Owner, owner},
};

/// How many times a value is followed into a local, a variable or an output that only passes it on.
const MOST_PASSES: usize = 8;
const MOST_USES: usize = 1000;

pub struct Usage<'a> {
    /// Each foreign thing that is needed, and the paths into it that are used.
    pub needed: BTreeMap<Node<'a>, BTreeSet<Vec<Step>>>,
    /// Locals, variables and outputs to make null.
    pub dropped: BTreeSet<Node<'a>>,
    /// Needed calls of a foreign provider's function.
    pub functions: Vec<(Place, String)>,
    /// The values and foreign blocks on which the number of some block's instances depends.
    pub decides_instances: HashSet<Node<'a>>,
    /// The blocks whose number of instances depends on what a data source finds in the cluster.
    pub counted_by_cluster: HashSet<Node<'a>>,
    /// The values that foreign blocks are computed from, and that do not come from the cluster.
    pub feeds_foreign: HashSet<Node<'a>>,
    /// The keys that are looked up in the `data` of a data source that runs.
    pub keys_read: BTreeSet<String>,
    resolver: Resolver<'a>,
    from_cluster: HashSet<Node<'a>>,
    /// The values that no resource can hold.
    ephemeral: HashSet<Node<'a>>,
    /// The uses of each node that stay, with the local, variable or output that has each.
    users: HashMap<Node<'a>, Vec<(Use<'a>, Option<Node<'a>>)>>,
    graph: Graph<'a>,
}

/// What the copy has for a reference in removed text.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// A value that comes from something that runs.
    Cluster,
    Plain,
    Absent,
}

impl<'a> Usage<'a> {
    pub fn of(drafts: &IndexMap<&'a str, Draft<'a>>, resolver: Resolver<'a>) -> Self {
        let graph = Graph::of(drafts, resolver);
        let from_outside = graph.computed_from(|used| matches!(used.kind, Kind::Foreign | Kind::Function));
        let from_cluster = graph.computed_from(|used| used.kind == Kind::Running);

        // A new release can break an output too, so each that can be computed is.
        let outputs = resolver.tree.root().folder.named("output.").map(|name| ("", format!("output.{name}")));
        let (lost, outputs): (Vec<Node<'a>>, Vec<_>) = outputs.partition(|node| from_outside.contains(node));
        let uses_of = |nodes: &[Node<'a>]| nodes.iter().flat_map(|node| &graph.uses[node]).cloned().collect::<Vec<_>>();
        let mut roots = [graph.by_kept.clone(), uses_of(&outputs)].concat();
        if resolver.request.rehearses() {
            let leaving = [graph.read_by_removed.clone(), uses_of(&lost)].concat();
            let is_watched = |used: &&Use<'a>| {
                used.kind == Kind::Value && from_cluster.contains(&used.node) && !from_outside.contains(&used.node)
            };
            roots.extend(graph.reach(&leaving).into_iter().filter(is_watched).cloned());
        }

        let (mut needed, mut functions, mut keys_read) =
            (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new(), BTreeSet::new());
        let mut live: HashSet<Node<'a>> = outputs.into_iter().collect();
        for Use { node, kind, file, reference, taken } in graph.reach(&roots) {
            live.insert(node.clone());
            match kind {
                Kind::Foreign => {
                    let path = reference.steps[*taken..].iter().map(|(step, _)| step.clone()).collect();
                    needed.entry(node.clone()).or_default().insert(path);
                }
                Kind::Function => functions.push((file.place(reference.start), node.1.clone())),
                Kind::Running if node.1.starts_with("data.") => {
                    let (turns, _) = made_up::turns(file, reference, *taken);
                    keys_read.extend(turns.windows(2).filter_map(|pair| match pair {
                        [Turn::Field(map), Turn::Field(key)] if map == "data" => Some(key.clone()),
                        _ => None,
                    }));
                }
                Kind::Running | Kind::Ephemeral | Kind::Value => {}
            }
        }
        // What fed only a removed block may be a credential with no value here, or read a file in the user's home.
        let orphans = graph
            .reach(&graph.by_removed)
            .into_iter()
            .filter(|used| !matches!(used.kind, Kind::Running | Kind::Ephemeral));
        let orphans = orphans.map(|used| used.node.clone()).filter(|node| !live.contains(node));
        let unknown = graph.dependents(orphans.collect()).into_iter().chain(from_outside);
        let is_value = |(_, address): &Node<'_>| ["local.", "var.", "output."].iter().any(|it| address.starts_with(it));
        let dropped = unknown.filter(|node| !live.contains(node) && is_value(node)).collect();

        let looks = |Use { node: (path, address), .. }: &Use<'a>| {
            let runs = owner(&resolver.request, &resolver.tree.modules[*path].folder, address);
            address.starts_with("data.") && matches!(runs, Some(Owner::Provider(by)) if !by.rules.reads_as.is_empty())
        };
        let is_marked = |(path, address): &&Node<'a>| {
            resolver.tree.modules[*path].folder.argument(address, "ephemeral").is_some_and(|it| it.entry.value != false)
        };
        let mut ephemeral = graph.computed_from(|used| used.kind == Kind::Ephemeral);
        ephemeral.extend(graph.dependents(graph.uses.keys().filter(is_marked).cloned().collect()));
        let found = graph.computed_from(looks);
        let counted =
            graph.by_counts.iter().filter(|(_, uses)| uses.iter().any(|it| looks(it) || found.contains(&it.node)));
        let counted_by_cluster = counted.map(|(block, _)| block.clone()).collect();
        let by_counts: Vec<Use<'a>> = graph.by_counts.iter().flat_map(|(_, uses)| uses.clone()).collect();
        let counting = graph.reach(&by_counts);
        // A whole repeated block gives only its keys, and those are not made up.
        let gives_keys = |used: &Use<'a>| used.kind == Kind::Foreign && used.reference.steps.len() == used.taken;
        let feeding = graph.reach(&graph.read_by_foreign).into_iter().filter(|used| used.kind == Kind::Value);
        let mut users = HashMap::<_, Vec<_>>::new();
        let inside = graph.uses.iter().filter(|(user, _)| live.contains(*user));
        let inside = inside.flat_map(|(user, uses)| uses.iter().map(move |used| (used, Some(user.clone()))));
        for (used, user) in graph.by_kept.iter().map(|used| (used, None)).chain(inside) {
            users.entry(used.node.clone()).or_default().push((used.clone(), user));
        }
        users.values_mut().for_each(|uses| uses.sort_by_key(|(used, _)| (&used.file.path, used.reference.start)));
        Self {
            needed,
            dropped,
            functions,
            keys_read,
            decides_instances: counting.iter().filter(|used| !gives_keys(used)).map(|used| used.node.clone()).collect(),
            counted_by_cluster,
            feeds_foreign: feeding.map(|used| used.node.clone()).filter(|node| !from_cluster.contains(node)).collect(),
            resolver,
            from_cluster,
            ephemeral,
            users,
            graph,
        }
    }

    pub fn reading(&self, path: &str, reference: &Reference) -> Reading {
        let nodes = self.resolver.nodes(path, reference);
        let is_there = |(node, kind, _): &(Node<'a>, Kind, usize)| match kind {
            Kind::Value => !self.dropped.contains(node) && !self.ephemeral.contains(node),
            Kind::Running => true,
            Kind::Ephemeral | Kind::Foreign | Kind::Function => false,
        };
        match () {
            () if reference.name(0) == Some("path") => Reading::Plain,
            () if nodes.is_empty() || !nodes.iter().all(is_there) => Reading::Absent,
            () if nodes.iter().any(|(node, kind, _)| *kind == Kind::Running || self.from_cluster.contains(node)) => {
                Reading::Cluster
            }
            () => Reading::Plain,
        }
    }

    fn argument(&self, (path, address): &Node<'a>, name: &str) -> Option<&'a str> {
        let folder = &self.resolver.tree.modules[*path].folder;
        let argument = folder.argument(address, name)?;
        Some(folder.files[argument.file].text[argument.entry.expression.clone()?].trim_matches('"'))
    }

    /// The uses of a node that stay.
    pub fn uses(&self, node: &Node<'a>) -> impl Iterator<Item = &Use<'a>> {
        self.users.get(node).into_iter().flatten().map(|(used, _)| used)
    }

    /// A node, and the locals, variables and outputs that get its value as it is.
    pub fn holders(&self, node: Node<'a>) -> IndexSet<Node<'a>> {
        let (mut found, mut next) = (IndexSet::from([node]), 0);
        while let Some(node) = found.get_index(next).cloned() {
            for (Use { reference, taken, .. }, user) in self.users.get(&node).into_iter().flatten() {
                let span = reference.steps.get(taken - 1).map(|(_, end)| reference.start..*end);
                let is_whole =
                    |user: &Node<'a>| self.graph.expressions[user].iter().any(|it| Some(it) == span.as_ref());
                found.extend(user.clone().filter(|user| self.graph.expressions.contains_key(user) && is_whole(user)));
            }
            next += 1;
        }
        found
    }

    /// The `validation` blocks that a node's value must pass, each with the path of its module.
    pub fn validations(&self, node: Node<'a>) -> impl Iterator<Item = (&'a str, Definition<'a>)> {
        self.holders(node).into_iter().flat_map(|(path, address)| {
            let inside = self.resolver.tree.modules[path].folder.definitions(&address).flat_map(Definition::children);
            inside.filter(|child| child.entry.name == "validation").map(move |check| (path, check))
        })
    }

    /// All that the copy does with the value of a node.
    pub fn turns(&self, node: &Node<'a>) -> Vec<Vec<Turn>> {
        let (mut found, mut pending) = (Vec::new(), vec![(node, Vec::new(), 0)]);
        while let Some((node, before, passes)) = pending.pop().filter(|_| found.len() < MOST_USES) {
            let declared = self.argument(node, "type").filter(|kind| node.1.starts_with("var.") && *kind != "any");
            found.extend(declared.map(|kind| [&before[..], &[Turn::Typed(kind.to_owned())]].concat()));
            for (Use { file, reference, taken, .. }, user) in self.users.get(node).into_iter().flatten() {
                let (turns, span) = made_up::turns(file, reference, *taken);
                let turns = [&before[..], &turns].concat();
                let passes_on =
                    |user: &&Node<'a>| self.graph.expressions.get(*user).is_some_and(|all| all.contains(&span));
                let next = user.as_ref().filter(|it| passes < MOST_PASSES && passes_on(it));
                pending.extend(next.map(|it| (it, turns.clone(), passes + 1)));
                found.push(turns);
            }
        }
        found
    }
}
