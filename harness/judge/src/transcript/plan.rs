//! A plan, as a transcript shows it.

use indexmap::IndexMap;
use tfconform_base::json::FieldPath;

use super::lines::Lines;
use crate::engine::{Attribute, Plan, Shown, changed_attributes, replace_paths};

/// `label` says which plan it is.
pub fn add(lines: &mut Lines, label: &str, plan: &Plan) {
    let mut changes: Vec<_> = plan.changes().collect();
    changes.sort_by_key(|change| &change.address);
    lines.add(1, changes.is_empty().then(|| format!("{label}: no resources")));
    for change in changes {
        let import = if change.imports() { "import and " } else { "" };
        lines.add(1, [format!("{label}: {import}{} {}", change.action(), change.address)]);
        lines.add(2, replace_paths(change).iter().map(|path| format!("! {path} forces the replacement")));
        lines.add(2, attribute_lines(&changed_attributes(change)));
    }
}

/// Where top-level attributes echo each other, as `manifest` and `object` do, one line serves both.
fn attribute_lines(attributes: &[Attribute]) -> Vec<String> {
    let mut echoes: IndexMap<(char, String, String), Vec<String>> = IndexMap::new();
    for Attribute { path, before, after } in attributes {
        let (sign, values) = match (before, after) {
            (Shown::Absent, _) => ('+', shown(after)),
            (_, Shown::Absent) => ('-', shown(before)),
            // The old value is often the server's, and differs from run to run.
            (_, Shown::Unknown) => ('~', shown(after)),
            _ => ('~', format!("{} -> {}", shown(before), shown(after))),
        };
        let (whole, root) = (path.to_string(), FieldPath(path.0.iter().take(1).cloned().collect()).to_string());
        let (root, rest) =
            if whole == root { (String::new(), whole) } else { (root.clone(), whole[root.len()..].to_owned()) };
        echoes.entry((sign, rest, values)).or_default().push(root);
    }
    let line = |((sign, rest, values), roots): (&(char, String, String), &Vec<String>)| match roots.as_slice() {
        [root] => format!("{sign} {root}{rest} = {values}"),
        _ => format!("{sign} {{{}}}{rest} = {values}", roots.join(",")),
    };
    echoes.iter().map(line).collect()
}

fn shown(side: &Shown) -> String {
    match side {
        Shown::Absent => "null".into(),
        Shown::Unknown => "(known after apply)".into(),
        Shown::Sensitive => "(sensitive)".into(),
        Shown::Value(value) => value.to_string(),
    }
}
