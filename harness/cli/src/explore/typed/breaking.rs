//! The changes of a schema that break a configuration which worked with the baseline.

use std::collections::BTreeMap;

use super::schema::{Form, Node};
use crate::explore::record::SchemaChange;

/// Only the types for which `is_wanted` holds are compared.
pub fn changes(
    old: &BTreeMap<String, Node>,
    new: &BTreeMap<String, Node>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<SchemaChange> {
    let mut found = Vec::new();
    for (name, node) in old.iter().filter(|(name, _)| is_wanted(name)) {
        compare(name, Some(node), new.get(name), &mut found);
    }
    found
}

fn compare(at: &str, old: Option<&Node>, new: Option<&Node>, found: &mut Vec<SchemaChange>) {
    let change = match (old, new) {
        (Some(_), None) => "is gone".into(),
        (None, Some(new)) if new.required => "is new, and required".into(),
        (Some(old), Some(new)) if !accepts(&new.form, &old.form) => format!("was {}, and is {}", form(old), form(new)),
        (Some(old), Some(new)) if new.required && !old.required => "has become required".into(),
        (Some(old), Some(new)) if old.settable && !new.settable => "can no longer be set".into(),
        (Some(old), Some(new)) if old.repeats && !new.repeats => "takes only one item now".into(),
        (Some(old), Some(new)) => {
            let added = new.children.keys().filter(|name| !old.children.contains_key(*name));
            for name in old.children.keys().chain(added) {
                compare(&format!("{at}.{name}"), old.children.get(name), new.children.get(name), found);
            }
            return;
        }
        (None, _) => return,
    };
    found.push(SchemaChange { at: at.to_owned(), change });
}

/// An engine turns a number or a boolean into a string.
fn accepts(new: &Form, old: &Form) -> bool {
    matches!((new, old), (Form::Plain(new), Form::Plain(old)) if new == "string" && (old == "number" || old == "bool"))
        || new == old
}

fn form(node: &Node) -> String {
    match &node.form {
        Form::Plain(value_type) => format!("of type {}", value_type.to_string().replace('"', "")),
        Form::Block => "a block".into(),
        Form::Nested => "a nested attribute".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::explore::typed::schema::resource_types;

    #[test]
    fn only_what_breaks_a_configuration_is_reported() {
        let types = |block: Value| {
            let printed = json!({"provider_schemas": {"p": {"resource_schemas": {"t": {"block": block}}}}});
            resource_types(&serde_json::from_value(printed).unwrap())
        };
        let [text, number] = ["string", "number"].map(|name| json!({"type": name, "optional": true}));
        let required = json!({"type": "string", "required": true});
        let old = types(json!({
            "attributes": {"gone": text, "narrowed": text, "widened": number, "needed": text, "eased": required},
            "block_types": {"set": {"nesting_mode": "list"}},
        }));
        let new = types(json!({"attributes": {
            "narrowed": number, "widened": text, "needed": required, "eased": text, "added": text,
            "set": {"nested_type": {"nesting_mode": "list"}, "optional": true},
        }}));
        let found = changes(&old, &new, |_| true);
        assert_eq!(
            Vec::from_iter(found.iter().map(|found| format!("{} {}", found.at, found.change))),
            [
                "t.gone is gone",
                "t.narrowed was of type string, and is of type number",
                "t.needed has become required",
                "t.set was a block, and is a nested attribute"
            ]
        );
        assert!(changes(&new, &new, |_| true).is_empty());
    }
}
