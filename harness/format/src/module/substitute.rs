//! Puts stand-ins in the place of what is foreign, and makes null what can't be computed and is not needed.
//!
//! A needed foreign block becomes a local value that keeps the block's `count` or `for_each`, and looks each instance
//! up by its address. So a block with no instance needs no stand-in, and a missing one is an error that no `try` in the
//! user's text can hide.

use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    AlterationKind, Input, MadeUp, Request, address,
    draft::Draft,
    folder::Definition,
    made_up::{self, Turn},
    marks, missing,
    stand_ins::is_unfilled,
    syntax::{Reference, Step},
    tree::{Module, Route},
    usage::Usage,
};
use crate::hcl;

/// A variable that tells a module its own address, such as `module.a["x"].`.
pub const OWN_ADDRESS: &str = "tfconform_address";
const WORKSPACE: &str = "tfconform_workspace";
const VALUES: &str = "tfconform-stand-ins.json";

/// A needed foreign block, on one route to its module.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    /// The file of the copy that fails when an instance has no stand-in.
    pub file: String,
    pub input: Input,
    /// What was given, with only the attributes that are used.
    #[serde(skip)]
    pub given: IndexMap<String, Value>,
    /// The same, with what was made up.
    #[serde(skip)]
    pub values: IndexMap<String, Value>,
    #[serde(skip)]
    pub made_up: Option<MadeUp>,
}

pub fn substitute<'a>(
    drafts: &mut IndexMap<&'a str, Draft<'a>>,
    routes: &[Route<'a>],
    usage: &Usage<'a>,
    request: &Request<'_>,
) -> Vec<Lookup> {
    let (mut lookups, mut values) = (Vec::new(), IndexMap::<&str, Map<String, Value>>::new());
    for route in routes {
        for address in &route.module.foreign {
            if let Some(paths) = usage.needed.get(&(route.path, address.clone())) {
                let lookup = look_up(route, address, paths, usage, request);
                values.entry(route.path).or_default().extend(lookup.values.clone());
                lookups.push(lookup);
            }
        }
    }
    // A caller comes before the modules that it calls.
    let mut addressed: HashSet<&str> = values.keys().copied().collect();
    addressed.extend(drafts.iter().filter(|(_, draft)| draft.needs_own_address).map(|(path, _)| *path));
    for route in routes.iter().rev() {
        if route.module.calls.values().any(|call| addressed.contains(call.target.as_str())) {
            addressed.insert(route.path);
        }
    }
    for (path, draft) in drafts {
        replace_references(draft, request);
        replace_foreign(draft, path, usage);
        if addressed.contains(path) {
            pass_address(draft, &addressed);
            let values = Value::from(values.swap_remove(path).unwrap_or_default());
            let locals = json!({
                "tfconform_unmarked": format!("${{jsondecode(file(\"${{path.module}}/{VALUES}\"))}}"),
                "tfconform_stand_ins": format!("${{{}}}", marks::expression(&values, "local.tfconform_unmarked")),
            });
            let own = json!({"variable": {OWN_ADDRESS: {"default": ""}}, "locals": locals});
            draft.additions.file("tfconform-stand-ins.tf.json".into(), &own);
            draft.additions.file(VALUES.into(), &marks::removed(&values));
        }
    }
    lookups
}

fn look_up(
    route: &Route<'_>,
    address: &str,
    paths: &BTreeSet<Vec<Step>>,
    usage: &Usage<'_>,
    request: &Request<'_>,
) -> Lookup {
    let (folder, block) = (&route.module.folder, format!("{}{address}", route.prefix));
    let is_repeated = folder.repetition(address).is_some();
    // The first step picks an instance.
    let paths: BTreeSet<&[Step]> =
        paths.iter().map(|path| path.get(usize::from(is_repeated)..).unwrap_or(&[])).collect();
    let form = missing::form(&paths);
    let used: Vec<&str> = form.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
    let is_used_whole = paths.iter().any(|path| matches!(path.first(), None | Some(Step::Index)));

    let mut instances = request.inputs.stand_ins.of_block(&block, is_repeated, &used);
    let is_whole = |value: &Value| !is_unfilled(value) && used.iter().all(|name| value.get(name).is_some());
    let is_certain = match instances.is_empty() {
        true => folder.instances(address).is_none() && !route.is_repeated,
        false => !instances.iter().all(|(_, value)| is_whole(value)),
    };
    let narrowed = |(address, value): (String, Value)| match is_used_whole {
        true => (address, value),
        false => (address, used.iter().filter_map(|name| Some((*name, value.get(name)?.clone()))).collect()),
    };
    instances = instances.into_iter().map(narrowed).collect();
    let (given, place) = (IndexMap::from_iter(instances.clone()), folder.place_of(address));
    let mut made_up = None;
    if request.rehearses() && (is_certain || instances.is_empty()) {
        let node = (route.path, address.to_owned());
        let of_instance = |turns: Vec<Turn>| turns.get(usize::from(is_repeated)..).unwrap_or_default().to_vec();
        let mut uses: Vec<_> = usage.turns(&node).into_iter().map(of_instance).collect();
        uses.retain(|turns| matches!(turns.first(), Some(Turn::Field(_))));
        uses.extend(uses.is_empty().then(|| vec![Turn::Field("id".into())]));
        let mut value = made_up::value(&block, &uses);
        instances.extend(instances.is_empty().then(|| (block.clone(), json!({}))));
        let mut filled = Map::new();
        for (_, instance) in instances.iter_mut().filter(|(_, instance)| instance.is_object()) {
            for (name, part) in value.as_object_mut().into_iter().flatten() {
                if instance.get(name).is_none_or(is_unfilled) {
                    instance[name] = part.clone();
                    filled.insert(name.clone(), part.clone());
                }
            }
        }
        let decides_instances = usage.decides_instances.contains(&node);
        made_up =
            Some(MadeUp { address: block.clone(), place: place.clone(), value: filled.into(), decides_instances });
    }
    Lookup {
        file: address::join(route.path, &file_name(address)),
        input: Input { address: block, place, form, is_certain: is_certain && made_up.is_none() },
        given,
        values: instances.into_iter().collect(),
        made_up,
    }
}

fn file_name(address: &str) -> String {
    format!("tfconform-stand-in-{address}.tf.json")
}

fn local_name(address: &str) -> String {
    format!("tfconform_{}", address.replace('.', "--"))
}

/// Makes null what can't be computed and is not needed.
pub fn drop_values<'a>(draft: &mut Draft<'a>, path: &'a str, usage: &Usage<'a>) {
    let module = draft.module;
    for (_, address) in usage.dropped.range((path, String::new())..).take_while(|(owner, _)| *owner == path) {
        for definition in module.folder.definitions(address) {
            match definition.entry.name.as_str() {
                _ if address.starts_with("local.") => draft.unset(definition),
                "variable" => {
                    definition.children().for_each(|child| draft.remove(child));
                    draft.additions.set(definition.entry, "default", Value::Null);
                }
                _ => {
                    for child in definition.children() {
                        match child.entry.name.as_str() {
                            "value" => draft.unset(child),
                            "precondition" => draft.remove(child),
                            _ => {}
                        }
                    }
                    draft.note(definition, AlterationKind::Output, address.clone());
                }
            }
        }
    }
    for (name, call) in &module.calls {
        for argument in module.folder.definitions(&format!("module.{name}")).flat_map(Definition::children) {
            if usage.dropped.contains(&(call.target.as_str(), format!("var.{}", argument.entry.name))) {
                draft.remove(argument);
            }
        }
    }
}

/// The name that the copy has for what a reference starts with, and the text that it replaces.
fn renamed(module: &Module, reference: &Reference) -> Option<(Range<usize>, String)> {
    let (subject, length) = reference.subject()?;
    let name = match subject.as_str() {
        "terraform.workspace" | "tofu.workspace" => WORKSPACE.to_owned(),
        _ => local_name(module.foreign.get(&subject)?),
    };
    Some((reference.start..reference.steps[length - 1].1, format!("local.{name}")))
}

fn replace_references(draft: &mut Draft<'_>, request: &Request<'_>) {
    let (module, workspace) = (draft.module, request.inputs.rehearsing.as_ref().map(|it| it.workspace.as_str()));
    for edits in &mut draft.edits {
        let (file, is_gone) = (edits.file, edits.covered());
        let references = file.references_in(&(0..file.text.len())).iter().filter(|it| !is_gone(it.start));
        references.filter_map(|it| renamed(module, it)).for_each(|(span, name)| edits.rename(span, &name));
    }
    // A real workspace would move the state file.
    let text = format!("locals {{\n  {WORKSPACE} = {}\n}}\n", hcl::text(workspace.unwrap_or("default")));
    if module.folder.files.iter().any(|file| file.text.contains(".workspace")) {
        draft.additions.text("tfconform-workspace.tf", text);
    }
}

fn replace_foreign(draft: &mut Draft<'_>, path: &str, usage: &Usage<'_>) {
    let module = draft.module;
    for address in &module.foreign {
        let is_needed = usage.needed.contains_key(&(path, address.clone()));
        let first = module.folder.definitions(address).next().expect("an address of this folder");
        draft.note(first, if is_needed { AlterationKind::StandIn } else { AlterationKind::Foreign }, address.clone());
        if is_needed {
            define(draft, address);
        }
    }
}

/// Writes the local value that stands for a foreign block.
fn define(draft: &mut Draft<'_>, address: &str) {
    let (module, name) = (draft.module, local_name(address));
    let instance = |indexes: &[&str]| {
        let prefixes = [format!("var.{OWN_ADDRESS}"), format!(r#"replace(var.{OWN_ADDRESS}, "/\\[[^]]*\\]/", "")"#)];
        let keys = prefixes.iter().flat_map(|prefix| {
            indexes.iter().map(move |index| format!(r#"local.tfconform_stand_ins["${{{prefix}}}{address}{index}"]"#))
        });
        format!("try({})", keys.collect::<Vec<_>>().join(", "))
    };
    let Some(repetition) = module.folder.instances(address) else {
        let value = format!("${{{}}}", instance(&[""]));
        return draft.additions.file(file_name(address), &json!({"locals": {name: value}}));
    };
    let instances = format!("{name}--instances");
    let one = instance(&["[${jsonencode(key)}]", ""]);
    let value = match repetition.entry.name.as_str() {
        "count" => format!("${{[for key in range(local.{instances}) : {one}]}}"),
        "enabled" => format!("${{local.{instances} ? {} : null}}", instance(&[""])),
        _ => format!("${{{{for key, _ in local.{instances} : key => {one}}}}}"),
    };
    let expression = expression(module, repetition);
    draft.additions.file(format!("tfconform-instances-{address}.tf.json"), &json!({"locals": {instances: expression}}));
    draft.additions.file(file_name(address), &json!({"locals": {name: value}}));
}

/// An argument's expression in the JSON syntax, with stand-ins for what is foreign in it.
fn expression(module: &Module, argument: Definition<'_>) -> Value {
    let (file, span) = (&module.folder.files[argument.file], argument.entry.expression.clone().unwrap_or_default());
    let mut text = file.text[span.clone()].to_owned();
    for (head, name) in file.references_in(&span).iter().rev().filter_map(|it| renamed(module, it)) {
        text.replace_range(head.start - span.start..head.end - span.start, &name);
    }
    if file.is_json { serde_json::from_str(&text).unwrap_or_default() } else { format!("${{{text}\n}}").into() }
}

fn pass_address(draft: &mut Draft<'_>, addressed: &HashSet<&str>) {
    let module = draft.module;
    for (name, _) in module.calls.iter().filter(|(_, call)| addressed.contains(call.target.as_str())) {
        let address = format!("module.{name}");
        let index = match module.folder.repetition(&address).map(|repetition| repetition.entry.name.as_str()) {
            Some("count") => "[${count.index}]",
            Some(_) => "[${jsonencode(each.key)}]",
            None => "",
        };
        let block = module.folder.definitions(&address).next().expect("an address of this folder");
        draft.additions.set(block.entry, OWN_ADDRESS, format!("${{var.{OWN_ADDRESS}}}{address}{index}.").into());
    }
}
