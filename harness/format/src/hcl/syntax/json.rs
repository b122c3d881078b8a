//! The outline of a file in the JSON syntax.

use std::{ops::Range, path::Path};

use hcl_edit::{parser, visit::Visit};
use regex::regex;
use serde_json::{Value, value::RawValue};
use serde_with::{As, Map, Same};
use tfconform_base::{Error, Result};

use super::{Entry, references::Found};

pub fn parse(path: &Path, text: &str, has_blocks: bool) -> Result<(Vec<Entry>, Found)> {
    // This also limits the depth, which the functions below rely on.
    serde_json::from_str::<Value>(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Error::Usage(format!("{}:{}:{}: {cause}", path.display(), error.line(), error.column()))
    })?;
    if !text.trim_start().starts_with(['{', '[']) {
        return Err(Error::Usage(format!("{}:1: the file must hold a JSON object", path.display())));
    }
    Ok((entries(text, text.trim(), has_blocks.then_some("")), references(text)))
}

/// How many labels a block has, for the blocks of the language that matter here. `parent` is empty at the top.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "resource" | "data" | "ephemeral" | "action") => Some(2),
        ("", "provider" | "variable" | "output" | "module" | "check") => Some(1),
        ("terraform", "backend" | "provider_meta") => Some(1),
        ("resource" | "removed", "provisioner") | ("resource" | "data" | "ephemeral" | "provider", "dynamic") => {
            Some(1)
        }
        ("", _) => Some(0),
        _ => None,
    }
}

/// The entries of `body`, which is a slice of `text`. `parent` is `None` where no block can stand.
fn entries(text: &str, body: &str, parent: Option<&str>) -> Vec<Entry> {
    let mut found = Vec::new();
    for (key, value) in properties(body) {
        let name = string(key);
        if name == "//" {
            continue;
        }
        let Some(count) = parent.and_then(|parent| label_count(parent, &name)) else {
            let (expression, has_body) = (span(text, value), parent.is_some_and(|parent| parent != "locals"));
            found.push(Entry {
                children: if has_body { entries(text, value, Some("nested")) } else { Vec::new() },
                name,
                labels: Vec::new(),
                span: span(text, key).start..expression.end,
                expression: Some(expression),
                value: serde_json::from_str(value).unwrap_or_default(),
                parts: None,
                is_literal: parent.is_none() || !value.contains("${"),
            });
            continue;
        };
        let mut blocks = vec![(Vec::new(), value)];
        for _ in 0..count {
            let deeper = blocks.iter().flat_map(|(labels, value): &(Vec<String>, &str)| {
                properties(value).into_iter().map(|(key, inner)| ([&labels[..], &[string(key)]].concat(), inner))
            });
            blocks = deeper.collect();
        }
        for (labels, bodies) in blocks {
            found.extend(objects(bodies).into_iter().map(|body| Entry {
                name: name.clone(),
                labels: labels.clone(),
                span: span(text, body),
                children: entries(text, body, Some(&name)),
                ..Entry::default()
            }));
        }
    }
    found
}

/// An object, or those in a list: the syntax takes either wherever a block can be repeated.
fn objects(value: &str) -> Vec<&str> {
    match serde_json::from_str::<Vec<&RawValue>>(value) {
        Ok(items) => items.into_iter().flat_map(|item| objects(item.get())).collect(),
        Err(_) => Vec::from_iter(value.starts_with('{').then_some(value)),
    }
}

/// Keys and values as slices of `value`. A repeated key is kept, since the engine reads each.
fn properties(value: &str) -> Vec<(&str, &str)> {
    let pairs = |object| As::<Map<Same, Same>>::deserialize(&mut serde_json::Deserializer::from_str(object));
    let pairs = objects(value)
        .into_iter()
        .flat_map(|object| -> Vec<(&RawValue, &RawValue)> { pairs(object).expect("checked JSON") });
    pairs.map(|(key, value)| (key.get(), value.get())).collect()
}

fn string(quoted: &str) -> String {
    serde_json::from_str(quoted).expect("checked JSON")
}

fn span(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

/// Each string is a template. One that does not parse is left for the engine to report.
fn references(text: &str) -> Found {
    let mut all = Found::default();
    for quoted in regex!(r#""(?:[^"\\]|\\.)*""#).find_iter(text) {
        let decoded = string(quoted.as_str());
        let Ok(template) = parser::parse_template(&decoded) else { continue };
        let mut found = Found::default();
        found.visit_template(&template);

        // Where each byte of the decoded string stands in the file.
        let (mut offsets, mut at) = (Vec::new(), quoted.start() + 1);
        for character in decoded.chars() {
            offsets.extend(std::iter::repeat_n(at, character.len_utf8()));
            at += match text.as_bytes()[at..] {
                [b'\\', b'u', ..] => 6 * character.len_utf16(),
                [b'\\', ..] => 2,
                _ => character.len_utf8(),
            };
        }
        offsets.push(at);
        found.move_offsets(|offset| offsets[offset]);
        all.references.extend(found.references);
        all.strings.extend(found.strings);
    }
    all
}
