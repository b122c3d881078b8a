//! One small change to each resource, which shows whether the first ordinary change after an upgrade would work.

use serde_json::Value;

use super::{
    Request,
    draft::Draft,
    rules::NextChange,
    tree::{Owner, owner},
};

pub fn make(draft: &mut Draft<'_>, request: &Request<'_>, word: &str) {
    let folder = &draft.module.folder;
    // What is computed from it is then unknown in the plan, as it is when its input changes.
    let of_engine = [NextChange {
        types: Vec::new(),
        block: None,
        argument: Some("triggers_replace".into()),
        value: r#"[old, "next"]"#.into(),
    }];
    for address in folder.addresses() {
        let rules = match owner(request, folder, address) {
            Some(Owner::Provider(provider)) => &provider.rules.next_change[..],
            Some(Owner::Engine) => &of_engine,
            _ => continue,
        };
        let Some(resource) = folder.definitions(address).next().filter(|it| it.entry.name == "resource") else {
            continue;
        };
        let applies =
            |rule: &&NextChange| rule.types.is_empty() || rule.types.iter().any(|it| it == resource.entry.label(0));
        let Some(NextChange { block, argument: Some(name), value, .. }) = rules.iter().find(applies) else { continue };
        let (holder, written) = match block.as_ref().map(|block| folder.argument(address, block)) {
            None => (resource, folder.argument(address, name)),
            Some(Some(inner)) if inner.entry.expression.is_none() => {
                (inner, inner.children().find(|it| it.entry.name == *name))
            }
            Some(_) => continue,
        };
        let (before, after) = ("[for old in [", format!("] : {}][0]", value.trim().replace("next", word)));
        match written {
            Some(argument) => draft.edits[argument.file].wrap(argument.entry, before, &after),
            None => {
                let native = format!("{before}null{after}");
                draft.edits[holder.file].add(holder.entry, name, &native, &Value::from(format!("${{{native}}}")));
            }
        }
    }
}
