//! `provider` blocks for different clusters. Each cluster gets an API server of its own, so that equal names can't clash.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use regex::{Captures, regex};
use serde_json::{Value, json};

use super::{
    Request, draft::Draft, folder::Definition, left_out::digest, rules::Clusters, substitute::OWN_ADDRESS, tree::Route,
};
use crate::hcl;

/// How many references are followed for one block. A local may refer to itself.
const MOST_REFERENCES: usize = 200;

/// The file that leads to a cluster. `first` leads to the run's own, whose name is empty.
pub fn kubeconfig_of(first: &Path, cluster: &str) -> PathBuf {
    first.with_extension(cluster)
}

/// Only the engine knows the instances of a block with `for_each`. Each fails with an error that names its cluster,
/// until that has a kubeconfig.
pub fn cluster_asked_for(error: &str) -> Option<String> {
    let kubeconfig_pattern = regex!(r"/kubeconfig\.([0-9a-f]{32,})");
    Some(kubeconfig_pattern.captures(error)?[1].to_owned())
}

/// The clusters that blocks were given.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClusterNames {
    by_code: HashMap<String, String>,
    /// By the route to the block's module, its alias, and whether each instance has its own cluster.
    by_alias: HashMap<(String, Option<String>, bool), String>,
}

/// The argument of a `provider` block that names its cluster.
struct Naming<'a> {
    block: Definition<'a>,
    rule: &'a Clusters,
    /// The argument, or the map that holds it.
    holder: Definition<'a>,
    is_in_map: bool,
    code: String,
    /// The block's `for_each`, if each instance names another cluster.
    instances: Option<String>,
}

impl<'a> Naming<'a> {
    fn of(block: Definition<'a>, rule: &'a Clusters) -> Option<Self> {
        let inner = block.children().filter(|child| child.entry.expression.is_none()).flat_map(Definition::children);
        let arguments: Vec<Definition<'a>> = block.children().chain(inner).collect();
        rule.named_by.iter().find_map(|name| {
            arguments.iter().find_map(|&holder| {
                let is_in_map = holder.entry.name != *name;
                let code = if is_in_map { holder.entry.value.get(name)? } else { &holder.entry.value }.to_string();
                let instances = block.entry.child("for_each").filter(|_| code.contains("each."));
                Some(Self { block, rule, holder, is_in_map, code, instances: instances.map(|it| it.value.to_string()) })
            })
        })
    }

    /// Gives the block the kubeconfig at the path that this expression computes.
    fn aim(&self, draft: &mut Draft<'_>, path: &str) {
        let Self { block, rule, holder, .. } = *self;
        let native = match self.instances {
            Some(_) => format!(r#"[for it in ["${{{path}}}${{md5(each.key)}}"] : file(it) == "" ? null : it][0]"#),
            None => path.to_owned(),
        };
        let (in_json, edits) = (Value::from(format!("${{{native}}}")), &mut draft.edits[holder.file]);
        let siblings = block.children().chain(block.children().flat_map(Definition::children));
        match siblings.filter(|it| it.file == holder.file).find(|it| it.entry.name == rule.kubeconfig) {
            _ if self.is_in_map => {
                let map = format!("{{ {} = {native} }}", rule.kubeconfig);
                edits.set(holder.entry, &map, &json!({&rule.kubeconfig: in_json}));
            }
            Some(argument) => edits.set(argument.entry, &native, &in_json),
            None => edits.replace(holder.entry, &rule.kubeconfig, &native, &in_json),
        }
    }
}

/// Aims each block at its cluster, and names those beside the first, but for [the ones](cluster_asked_for) of a
/// `for_each`. It comes after `disarm`, which has unset the arguments.
///
/// Two blocks of one provider are for different clusters if they name theirs differently. Two providers may spell one
/// cluster differently, so between them an equal alias is enough. On the new side of an upgrade, a block with the code
/// or the alias of an old one keeps that one's cluster.
pub fn separate<'a>(
    drafts: &mut IndexMap<&'a str, Draft<'a>>,
    routes: &[Route<'a>],
    request: &Request<'a>,
) -> (BTreeSet<String>, ClusterNames) {
    let (by_prefix, mut all) = (routes.iter().map(|route| (route.prefix.as_str(), route)).collect(), Vec::new());
    for Route { path, module, prefix, .. } in routes {
        let alias = |block: &Definition<'_>| block.entry.child("alias").map(|alias| alias.value.to_string());
        let mut blocks: Vec<_> = module.folder.top_level().filter(|block| block.entry.name == "provider").collect();
        blocks.sort_by_key(|block| alias(block).is_some());
        for block in blocks {
            let Some(provider) = request.provider(&module.folder.source(block.entry.label(0))) else { continue };
            let Some(naming) = provider.rules.clusters.as_ref().and_then(|it| Naming::of(block, it)) else { continue };
            let written = naming.code.clone() + naming.instances.as_deref().unwrap_or_default();
            let mut code = Speller { routes: &by_prefix, left: MOST_REFERENCES }.spell_out(prefix, &written);
            code.retain(|letter| !letter.is_whitespace() && !r#"\"${}"#.contains(letter));
            all.push((code, (prefix.clone(), alias(&block), naming.instances.is_some()), provider, *path, naming));
        }
    }

    let ClusterNames { mut by_code, mut by_alias } = request.old_clusters.clone();
    all.sort_by_key(|(code, address, ..)| (!by_code.contains_key(code), !by_alias.contains_key(address)));
    let (mut taken, mut others, mut aims) = (HashMap::<_, BTreeSet<String>>::new(), BTreeSet::new(), IndexMap::new());
    for (code, address @ (_, _, is_many), provider, path, naming) in all {
        let taken = taken.entry((&provider.source, is_many)).or_default();
        let of_alias = by_alias.get(&address).filter(|cluster| !taken.contains(*cluster));
        let cluster = match by_code.get(&code).or(of_alias) {
            Some(known) => known.clone(),
            None if taken.is_empty() => if is_many { "0" } else { "" }.to_owned(),
            None => digest(&format!("{} {address:?}", provider.source)),
        };
        taken.insert(cluster.clone());
        others.extend((!is_many && !cluster.is_empty()).then(|| cluster.clone()));
        by_code.insert(code, cluster.clone());
        by_alias.insert(address.clone(), cluster.clone());
        let place = (path, naming.block.file, naming.block.entry.span.start);
        aims.entry(place).or_insert((naming, BTreeMap::new())).1.insert(address.0, cluster);
    }

    let file = |cluster: &str| hcl::text(&kubeconfig_of(request.kubeconfig, cluster).to_string_lossy());
    for ((path, ..), (naming, by_route)) in aims {
        match Vec::from_iter(BTreeSet::from_iter(by_route.values()))[..] {
            [only] if only.is_empty() => {}
            [only] => naming.aim(&mut drafts[path], &file(only)),
            _ => {
                let files = by_route.iter().map(|(prefix, it)| format!("{} = {}", hcl::text(prefix), file(it)));
                naming
                    .aim(&mut drafts[path], &format!("{{ {} }}[var.{OWN_ADDRESS}]", Vec::from_iter(files).join(", ")));
                drafts[path].needs_own_address = true;
            }
        }
    }
    (others, ClusterNames { by_code, by_alias })
}

/// Rewrites code so that it means the same in every module.
struct Speller<'r, 'a> {
    routes: &'r HashMap<&'r str, &'r Route<'a>>,
    left: usize,
}

impl Speller<'_, '_> {
    /// Puts the definition in the place of each local, variable and data source.
    fn spell_out(&mut self, prefix: &str, code: &str) -> String {
        let reference_pattern = regex!(r"\b(?:data\.)?[A-Za-z_][\w-]*\.[\w-]+");
        reference_pattern.replace_all(code, |found: &Captures<'_>| self.reference(prefix, &found[0])).into_owned()
    }

    fn reference(&mut self, prefix: &str, address: &str) -> String {
        let routes = self.routes;
        let folder = &routes[prefix].module.folder;
        let Some(definition) = folder.definitions(address).last() else { return address.to_owned() };
        let call = prefix.strip_suffix('.').and_then(|rest| rest.rsplit_once('.'));
        let call = call.and_then(|(rest, name)| Some((rest.strip_suffix("module")?, format!("module.{name}"))));
        let given = |name: &str| {
            let (outer, call) = call.as_ref()?;
            Some((*outer, routes[*outer].module.folder.argument(call, name)?.entry.value.to_string()))
        };
        self.left = self.left.saturating_sub(1);
        match address.split_once('.').filter(|_| self.left > 0) {
            Some(("local", _)) => self.spell_out(prefix, &definition.entry.value.to_string()),
            Some(("var", name)) if call.is_some() => match given(name) {
                Some((outer, code)) => self.spell_out(outer, &code),
                None => folder.argument(address, "default").map(|it| it.entry.value.to_string()).unwrap_or_default(),
            },
            Some(("data", _)) => {
                let providers = given("providers").unwrap_or_default().1;
                let text = &folder.files[definition.file].text[definition.entry.span.clone()];
                let arguments = text.split_once('{').unwrap_or_default().1;
                format!("{}{providers}{}", definition.entry.label(0), self.spell_out(prefix, arguments))
            }
            _ => format!("{prefix}{address}"),
        }
    }
}
