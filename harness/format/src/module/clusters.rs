//! A root module's aliases for different clusters. Each gets an API server of its own, so that equal names can't clash.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{Request, draft::Draft, folder::Definition};
use crate::hcl;

/// Each takes some hundred MiB of memory.
const MOST_CLUSTERS: usize = 8;

/// The file that leads to a cluster, counted from 0. `first` leads to the run's own.
pub fn kubeconfig_of(first: &Path, cluster: usize) -> PathBuf {
    if cluster == 0 { first.to_owned() } else { first.with_extension(cluster.to_string()) }
}

/// The argument of a `provider` block that names its cluster.
struct Naming<'a> {
    /// The argument, or the map that holds it.
    holder: Definition<'a>,
    is_in_map: bool,
    code: String,
}

fn naming<'a>(block: Definition<'a>, names: &[String]) -> Option<Naming<'a>> {
    let inner = block.children().filter(|child| child.entry.expression.is_none()).flat_map(Definition::children);
    let arguments: Vec<Definition<'a>> = block.children().chain(inner).collect();
    names.iter().find_map(|name| {
        arguments.iter().find_map(|&holder| {
            let is_in_map = holder.entry.name != *name;
            let value = if is_in_map { holder.entry.value.get(name)? } else { &holder.entry.value };
            Some(Naming { holder, is_in_map, code: value.to_string() })
        })
    })
}

/// Aims each alias at its cluster, and says how many there are beside the first. It comes after `disarm`, which has
/// unset the arguments.
///
/// Two blocks of one provider are for different clusters if they name theirs differently. Two providers may spell one
/// cluster differently, so between them an equal alias is enough.
pub fn separate(root: &mut Draft<'_>, request: &Request<'_>) -> usize {
    let folder = &root.module.folder;
    let alias = |block: &Definition<'_>| block.entry.child("alias").map(|alias| alias.value.to_string());
    let mut blocks: Vec<_> = folder.top_level().filter(|block| block.entry.name == "provider").collect();
    blocks.sort_by_key(|block| alias(block).is_some());

    let (mut by_code, mut by_alias, mut taken) = (HashMap::new(), HashMap::new(), HashMap::<_, Vec<usize>>::new());
    let mut others = 0;
    for block in blocks {
        let Some(provider) = request.provider(&folder.source(block.entry.label(0))) else { continue };
        let (Some(rule), taken) = (&provider.rules.clusters, taken.entry(&provider.source).or_default()) else {
            continue;
        };
        let Some(Naming { holder, is_in_map, code }) = naming(block, &rule.named_by) else { continue };
        let of_alias = by_alias.get(&alias(&block)).filter(|cluster| !taken.contains(cluster));
        let cluster = match by_code.get(&code).or(of_alias) {
            Some(known) => *known,
            None if taken.is_empty() => 0,
            None => others + 1,
        };
        others = others.max(cluster);
        taken.push(cluster);
        by_code.insert(code, cluster);
        by_alias.insert(alias(&block), cluster);
        if cluster == MOST_CLUSTERS {
            root.refuse(block, format!("a rehearsal can start at most {MOST_CLUSTERS} clusters"));
        }
        if cluster > 0 {
            let path = kubeconfig_of(request.kubeconfig, cluster).to_string_lossy().into_owned();
            let (native, edits) = (hcl::text(&path), &mut root.edits[holder.file]);
            let siblings = block.children().chain(block.children().flat_map(Definition::children));
            match siblings.filter(|it| it.file == holder.file).find(|it| it.entry.name == rule.kubeconfig) {
                _ if is_in_map => {
                    let map = format!("{{ {} = {native} }}", rule.kubeconfig);
                    edits.set(holder.entry, &map, &json!({&rule.kubeconfig: path}));
                }
                Some(argument) => edits.set(argument.entry, &native, &Value::from(path)),
                None => edits.replace(holder.entry, &rule.kubeconfig, &native, &Value::from(path)),
            }
        }
    }
    others
}
