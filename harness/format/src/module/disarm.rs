//! Takes out of one module's text all that could reach beyond the run's cluster. Whatever the engine itself acts on
//! is kept only if it is known to be harmless: a block of an unknown kind is refused.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};
use tfconform_base::json;

use super::{
    AlterationKind, Constraint, Request, Runnable, address, bare_source,
    draft::Draft,
    folder::Definition,
    rules::{Adjustment, Dependencies},
    syntax::Entry,
    tree::{Owner, owner},
    urls,
};

pub fn disarm(draft: &mut Draft<'_>, request: &Request<'_>) {
    let folder = &draft.module.folder;
    folder.top_level().for_each(|block| top_level(draft, request, block));
    for address in folder.addresses() {
        if draft.module.foreign.contains(address) {
            folder.definitions(address).for_each(|block| draft.remove(block));
            continue;
        }
        for block in folder.definitions(address).filter(|block| !block.entry.labels.is_empty()) {
            match block.entry.name.as_str() {
                "module" => call(draft, request, block),
                "variable" => {}
                _ => provisioners(draft, address, block),
            }
            dependencies(draft, block);
        }
        if let Some(Owner::Provider(provider)) = owner(request, folder, address) {
            draft.providers.insert(provider.source.clone());
            adjust(draft, address, provider, &provider.rules.disarm, AlterationKind::Disarmed);
            adjust(draft, address, provider, &provider.rules.waits, AlterationKind::Wait);
            provider.rules.dependencies.iter().for_each(|rule| downloads(draft, address, rule));
        }
    }
}

fn top_level(draft: &mut Draft<'_>, request: &Request<'_>, block: Definition<'_>) {
    let entry = block.entry;
    match entry.name.as_str() {
        "resource" | "data" | "ephemeral" | "module" | "variable" | "output" | "locals" => {}
        "terraform" => settings(draft, request, block),
        "provider" => match request.provider(&draft.module.folder.source(entry.label(0))) {
            Some(runnable) => provider(draft, runnable, block),
            None => draft.take_out(block, AlterationKind::Foreign, entry.heading()),
        },
        // It can hold a data source, and can only warn.
        "check" => draft.take_out(block, AlterationKind::Check, entry.heading()),
        "action" => {
            draft.constrain(block, "tofu", None);
            draft.take_out(block, AlterationKind::Provisioner, entry.heading());
        }
        "language" => {
            draft.constrain(block, "terraform", None);
            let engines =
                block.children().filter(|it| it.entry.name == "compatible_with").flat_map(Definition::children);
            for engine in engines.filter(|engine| engine.entry.name == "opentofu") {
                draft.constrain(engine, "tofu", engine.entry.value.as_str());
            }
            draft.take_out(block, AlterationKind::Constraint, entry.heading());
        }
        "import" | "moved" | "removed" => {
            let target = entry.child("to").or(entry.child("from")).and_then(|to| to.value.as_str()).unwrap_or_default();
            if is_foreign_target(draft, request, target) {
                draft.remove(block);
            } else if entry.name == "import" && !request.inputs.keeps_imports {
                draft.take_out(block, AlterationKind::Import, target.to_owned());
            } else {
                provisioners(draft, target, block);
            }
        }
        _ => draft.refuse(block, format!("tfconform does not know `{}`, so it can't make it safe", entry.heading())),
    }
}

/// Whether the `to` or `from` of a block names something that the copy does not have.
fn is_foreign_target(draft: &Draft<'_>, request: &Request<'_>, target: &str) -> bool {
    let (folder, target) = (&draft.module.folder, address::without_indexes(target));
    let parts: Vec<&str> = target.split('.').collect();
    let first = parts[..parts.len().min(2)].join(".");
    if draft.module.foreign.contains(&first) {
        return true;
    }
    match parts[..] {
        [.., kind, _] if !["module", "terraform_data"].contains(&kind) && !folder.has(&target) => {
            let name = kind.split('_').next().unwrap_or(kind);
            request.provider(&folder.source(name)).is_none()
                && request.providers.iter().all(|provider| provider.local_name() != name)
        }
        _ => false,
    }
}

fn settings(draft: &mut Draft<'_>, request: &Request<'_>, block: Definition<'_>) {
    for setting in block.children() {
        match setting.entry.name.as_str() {
            "required_providers" => setting.children().for_each(|named| requirement(draft, request, named)),
            "required_version" => {
                draft.constrain(setting, Constraint::ENGINE, setting.entry.value.as_str());
                draft.take_out(setting, AlterationKind::Constraint, "required_version".into());
            }
            name @ ("backend" | "cloud" | "encryption" | "state_store") => {
                match name {
                    "encryption" => draft.constrain(setting, "terraform", None),
                    "state_store" => draft.constrain(setting, "tofu", None),
                    _ => {}
                }
                draft.take_out(setting, AlterationKind::Backend, setting.entry.heading());
            }
            "provider_meta" => draft.remove(setting),
            "experiments" | "language" => {}
            other => draft.refuse(setting, format!("tfconform does not know `{other}`, so it can't make it safe")),
        }
    }
}

fn requirement(draft: &mut Draft<'_>, request: &Request<'_>, named: Definition<'_>) {
    let Entry { name, value, .. } = named.entry;
    let source = draft.module.folder.source(name);
    let allowed = value.as_str().or(value["version"].as_str());
    if allowed.is_some() {
        draft.constrain(named, &source, allowed);
    }
    let Some(provider) = request.provider(&source) else {
        return if source.starts_with("terraform.io/builtin/") {
        } else {
            draft.remove(named)
        };
    };
    draft.providers.insert(provider.source.clone());
    if let Some(constraint) = allowed {
        draft.note(named, AlterationKind::Constraint, format!("{name} {constraint}"));
    }
    let aliases = texts(&value["configuration_aliases"]);
    let (source, mut json) = (Value::from(provider.source.as_str()), json!({"source": provider.source}));
    let mut native = format!("{{ source = {source} }}");
    if !aliases.is_empty() {
        native = format!("{{ source = {source}, configuration_aliases = [{}] }}", aliases.join(", "));
        json["configuration_aliases"] = aliases.into();
    }
    draft.edits[named.file].set(named.entry, &native, &json);
}

/// With nothing else to go by, a provider takes the run's cluster from its environment, or from its profile's `config`.
fn provider(draft: &mut Draft<'_>, provider: &Runnable, block: Definition<'_>) {
    let (rules, mut was_changed) = (&provider.rules, false);
    draft.providers.insert(provider.source.clone());
    for child in block.children() {
        let name = child.entry.gives();
        if name == "version" {
            draft.constrain(child, &bare_source(&provider.source), child.entry.value.as_str());
            draft.take_out(child, AlterationKind::Constraint, block.entry.heading());
        } else if !["alias", "for_each"].contains(&name) && !rules.keep.iter().any(|kept| kept == name) {
            was_changed = true;
            if child.entry.expression.is_none() && rules.keep_empty.contains(&child.entry.name) {
                child.children().for_each(|inner| draft.unset(inner));
            } else {
                draft.unset(child);
            }
        }
    }
    let alias = block.entry.child("alias").and_then(|alias| alias.value.as_str());
    let name = block.entry.label(0);
    if was_changed {
        draft.note(block, AlterationKind::Provider, alias.map_or(name.to_owned(), |alias| format!("{name}.{alias}")));
    }
    draft.configured.extend(alias.is_none().then(|| provider.source.clone()));
    draft.additions.configure(name, alias, &provider.config);
}

fn provisioners(draft: &mut Draft<'_>, address: &str, block: Definition<'_>) {
    for child in block.children() {
        match child.entry.gives() {
            "provisioner" => {
                draft.provisioned.insert(address.to_owned());
                draft.take_out(child, AlterationKind::Provisioner, format!("{} of {address}", child.entry.heading()));
            }
            "connection" => draft.remove(child),
            "lifecycle" => {
                for trigger in child.children().filter(|inner| inner.entry.name == "action_trigger") {
                    draft.provisioned.insert(address.to_owned());
                    draft.remove(trigger);
                }
            }
            _ => {}
        }
    }
}

/// Drops what is foreign from the lists that take addresses, where a stand-in can't stand.
fn dependencies(draft: &mut Draft<'_>, block: Definition<'_>) {
    let lifecycle = block.children().filter(|child| child.entry.name == "lifecycle").flat_map(Definition::children);
    for list in block.children().chain(lifecycle) {
        if !["depends_on", "replace_triggered_by"].contains(&list.entry.name.as_str()) {
            continue;
        }
        let is_foreign = |item: &&str| {
            let item = address::without_indexes(item);
            let parts: Vec<&str> = item.split('.').map(str::trim).collect();
            (2..=parts.len()).any(|length| draft.module.foreign.contains(&parts[..length].join(".")))
        };
        if list.entry.value.is_array() {
            let kept: Vec<&str> = texts(&list.entry.value).into_iter().filter(|item| !is_foreign(item)).collect();
            // Also when all stay. The list then counts as removed text, so nothing in it needs a value.
            draft.edits[list.file].set(list.entry, &format!("[{}]", kept.join(", ")), &kept.into());
        }
    }
}

fn call(draft: &mut Draft<'_>, request: &Request<'_>, block: Definition<'_>) {
    let source = Value::from(draft.module.calls[block.entry.label(0)].source.as_str());
    for child in block.children() {
        match (child.entry.name.as_str(), &child.entry.value) {
            ("source", _) => draft.edits[child.file].set(child.entry, &source.to_string(), &source),
            ("version", _) => draft.remove(child),
            ("providers", Value::Object(passed)) => {
                let mut kept = passed.clone();
                kept.retain(|_, given| {
                    let name = given.as_str().and_then(|given| given.split(['.', '[']).next()).unwrap_or_default();
                    request.provider(&draft.module.folder.source(name)).is_some()
                });
                if kept.len() < passed.len() {
                    let pair = |(name, given): (&String, &Value)| format!("{name} = {}", given.as_str().unwrap_or(""));
                    let native = format!("{{ {} }}", kept.iter().map(pair).join(", "));
                    draft.edits[child.file].set(child.entry, &native, &kept.into());
                }
            }
            _ => {}
        }
    }
}

fn adjust(draft: &mut Draft<'_>, address: &str, provider: &Runnable, all: &[Adjustment], kind: AlterationKind) {
    let folder = &draft.module.folder;
    let first = folder.definitions(address).next().expect("an address of this folder");
    let mut changed = BTreeSet::new();
    for adjustment in provider.applying(all, first.entry.label(0)) {
        if adjustment.with.as_ref().is_some_and(|name| folder.argument(address, name).is_none()) {
            continue;
        }
        for child in folder.definitions(address).flat_map(Definition::children) {
            let name = child.entry.gives();
            if let Some(value) = adjustment.set.get(name) {
                draft.edits[child.file].set(child.entry, &value.to_string(), value);
            } else if adjustment.unset.iter().any(|unset| unset == name) {
                draft.unset(child);
                changed.insert(name);
            } else if adjustment.urls.iter().any(|url| url == name) {
                let written = child.entry.value.as_str().unwrap_or_default();
                let has_credentials = urls::without_credentials(written) != written;
                if has_credentials || !child.entry.is_literal {
                    draft.edits[child.file].wrap(child.entry, urls::BEFORE, urls::AFTER);
                }
                changed.extend(has_credentials.then_some("the credentials in the URL"));
            }
        }
        for (name, value) in &adjustment.set {
            if folder.argument(address, name).is_none() {
                draft.edits[first.file].add(first.entry, name, &value.to_string(), value);
            }
            changed.insert(name);
        }
    }
    if !changed.is_empty() {
        draft.note(first, kind, format!("{} of {address}", Vec::from_iter(changed).join(", ")));
    }
}

/// Lets a resource download a local chart's dependencies, unless that could write into the user's own folder or send a
/// credential.
fn downloads(draft: &mut Draft<'_>, address: &str, rule: &Dependencies) {
    let folder = &draft.module.folder;
    let Some(switch) = folder.argument(address, &rule.switch) else { return };
    let written = folder.argument(address, &rule.folder).and_then(|chart| chart.entry.value.as_str()).unwrap_or("$");
    let relative = written.trim_matches('"').trim_start_matches("${path.module}/");
    let is_copied = !relative.starts_with('/') && !relative.contains(['$', '(']);
    let list = std::fs::read_to_string(folder.path.join(relative).join(&rule.list)).ok().filter(|_| is_copied);
    if list.is_none_or(|list| urls::without_credentials(&list) != list) {
        draft.unset(switch);
        draft.note(switch, AlterationKind::Disarmed, format!("{} of {address}", rule.switch));
    }
}

fn texts(list: &Value) -> Vec<&str> {
    json::items(list).iter().filter_map(Value::as_str).collect()
}
