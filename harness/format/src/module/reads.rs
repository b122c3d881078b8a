//! Keeps what the removed text reads from the resources that run.
//!
//! An AWS resource may read an attribute that the new release of Helm no longer has. So each such argument becomes a
//! `terraform_data` resource, whose `triggers_replace` holds:
//!
//! - `whole`: the argument's value, if the copy has all that it needs
//! - `parts`: the value of each reference to something that runs, by its code
//!
//! Each value stands in a list of one. It is null where the expression fails.

use std::{collections::BTreeSet, ops::Range};

use regex::regex;

use super::{
    Read,
    draft::Draft,
    folder::Definition,
    left_out::digest,
    syntax::{File, Reference},
    usage::{Reading, Usage},
};
use crate::hcl;

const FILE: &str = "tfconform-reads.tf";
/// These hold addresses, and no values.
const NOT_VALUES: [&str; 6] =
    ["depends_on", "replace_triggered_by", "ignore_changes", "provider", "providers", "action_trigger"];
/// The blocks whose text leads nowhere else.
const NOT_READERS: [&str; 6] = ["check", "import", "moved", "removed", "terraform", "variable"];

/// Whether the references in a top-level block's child are read for their values.
pub fn is_value(block: &str, child: &str) -> bool {
    !NOT_READERS.contains(&block) && !NOT_VALUES.contains(&child)
}

/// Gives each read by the name of its resource. It comes after all that removes text.
pub fn keep(draft: &mut Draft<'_>, path: &str, usage: &Usage<'_>, has_resource_type: bool) -> Vec<(String, Read)> {
    let folder = &draft.module.folder;
    let is_gone: Vec<_> = draft.edits.iter().map(|edits| edits.covered()).collect();
    let (mut reads, mut text) = (Vec::new(), String::new());
    for block in folder.top_level() {
        let mut arguments = Vec::new();
        gather(block, &block.entry.name, "", &mut arguments);
        for (name, argument, span) in arguments.into_iter().filter(|(_, it, span)| is_gone[it.file](span.start)) {
            let file = &folder.files[argument.file];
            let references = file.references_in(&span).iter().map(|it| (it, usage.reading(path, it)));
            let references: Vec<(&Reference, Reading)> = references.collect();
            let parts = references.iter().filter(|(_, reading)| *reading == Reading::Cluster);
            let parts: BTreeSet<String> = parts.map(|(reference, _)| code(file, reference)).collect();
            if parts.is_empty() {
                continue;
            }
            // What a provider or a backend is given does not leave the folder.
            let is_whole = !file.is_json
                && references.iter().all(|(_, reading)| *reading != Reading::Absent)
                && ["resource", "data", "module", "output", "locals"].contains(&block.entry.name.as_str());
            let (address, argument_name) = match block.entry.name.as_str() {
                "locals" => (format!("local.{name}"), String::new()),
                "resource" => (block.entry.labels.join("."), name),
                kind => (format!("{kind}.{}", block.entry.labels.join(".")), name),
            };
            let resource = format!("tfconform_read_{}", digest(&format!("{path} {address} {argument_name}")));
            if draft.reads.insert(resource.clone()) {
                let parts: String = parts.iter().map(|it| format!("{} = try([{it}], null)\n", hcl::text(it))).collect();
                let whole = if is_whole {
                    format!("whole = try([{}\n], null)\n", &file.text[span.clone()])
                } else {
                    String::new()
                };
                text += &format!(
                    "resource \"terraform_data\" \"{resource}\" {{\ntriggers_replace = {{\n{whole}parts = {{\n{parts}}}\n}}\n}}\n"
                );
                draft.compared.extend(is_whole.then_some((argument.file, span.start)));
                reads.push((resource, Read { address, argument: argument_name, place: folder.place(argument) }));
            }
        }
    }
    if has_resource_type && !text.is_empty() {
        draft.additions.text(FILE, text);
    }
    reads
}

/// Each argument in a block, at any depth, with its path and its expression.
pub fn gather<'a>(
    block: Definition<'a>,
    kind: &str,
    prefix: &str,
    found: &mut Vec<(String, Definition<'a>, Range<usize>)>,
) {
    let mut earlier = std::collections::HashMap::<&str, usize>::new();
    for child in block.children().filter(|child| is_value(kind, &child.entry.name)) {
        let count = earlier.entry(child.entry.gives()).or_default();
        let name = if *count == 0 {
            format!("{prefix}{}", child.entry.gives())
        } else {
            format!("{prefix}{}[{count}]", child.entry.gives())
        };
        *count += 1;
        match child.entry.expression.clone() {
            Some(span) => found.push((name, child, span)),
            None => gather(child, kind, &format!("{name}."), found),
        }
    }
}

/// A reference as an expression that can stand anywhere. For an index such as `[each.key]`, it takes every element.
fn code(file: &File, reference: &Reference) -> String {
    let (mut start, mut code, mut closing) = (reference.start, String::new(), String::new());
    // A step of a reference that is the same in every instance of a block.
    let fixed_step = regex!(r#"^\s*(?:\.[\w*-]+|\[\s*(?:\d+|\*|"[^"$%]*")\s*\])$"#);
    for (position, (_, end)) in reference.steps.iter().enumerate() {
        let step = &file.text[std::mem::replace(&mut start, *end)..*end];
        let step = if file.is_json { step.replace("\\\"", "\"") } else { step.to_owned() };
        match code.rsplit_once("try(").filter(|_| !closing.is_empty()) {
            _ if position == 0 || fixed_step.is_match(&step) => code += step.trim(),
            inside => {
                let (outer, inner) =
                    inside.map_or((String::new(), &*code), |(outer, inner)| (format!("{outer}try("), inner));
                code = format!("{outer}[for item{position} in {inner} : try(item{position}");
                closing += ", null)]";
            }
        }
    }
    code + &closing
}
