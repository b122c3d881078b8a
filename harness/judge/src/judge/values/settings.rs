//! Where the record that a provider stores, such as a Helm release, lacks a value that the resource sets by name.

use regex::regex;
use serde_json::Value;
use tfconform_base::json::{FieldPath, items};
use tfconform_format::{object::Location, provider::Settings};

use super::pairs::text;
use crate::trace::{Claim, Discrepancy};

/// `declared` are the names of the resource's arguments.
pub fn settings(
    rules: &Settings,
    address: &str,
    declared: &[&str],
    state: &Value,
    (location, record): (&Location, &Value),
) -> Vec<Discrepancy> {
    // Other characters may have a meaning in the provider's own syntax, as commas, braces and backslashes do.
    let plain = regex!(r"^\w[\w./:@+-]*$");
    let of_list = |list| items(&state[list]).iter().enumerate().map(move |(index, item)| (list, index, item));
    let all = Vec::from_iter(rules.lists.iter().flat_map(of_list));
    // A list that no state shows, or a value that holds further settings, may override any other.
    let is_hidden = |list: &String| declared.contains(&list.as_str()) && state[list].is_null();
    let holds_more = |item: &Value| text(&item["value"]).split_once(',').is_some_and(|(_, rest)| rest.contains('='));
    if rules.lists.iter().any(is_hidden) || all.iter().any(|(.., item)| holds_more(item)) {
        return Vec::new();
    }
    let mut paths = Vec::from_iter(all.iter().map(|(.., item)| {
        let name = item["name"].as_str().unwrap_or_default();
        (format!("{}.", name.replace('[', ".")), name)
    }));
    paths.sort();
    // In this order, the names inside a name come right after it.
    let mut clashing = std::collections::HashSet::new();
    for (place, (outer, name)) in paths.iter().enumerate() {
        if !clashing.contains(name) {
            let inner = paths[place + 1..].iter().take_while(|(path, _)| path.starts_with(outer));
            clashing.extend(inner.flat_map(|(_, other)| [*name, *other]));
        }
    }
    let missing = |(list, index, item): (&String, usize, &Value)| {
        let (name, value) = (item["name"].as_str()?, item["value"].as_str()?);
        let field = name.split('.').fold(FieldPath::of_pointer(&rules.values), |path, key| path.key(key));
        let actual = record.pointer(&field.pointer());
        let is_plain = plain.is_match(name) && plain.is_match(value) && !value.eq_ignore_ascii_case("null");
        (is_plain && !clashing.contains(name) && !actual.is_some_and(|actual| means(value, actual))).then(|| {
            let attribute = FieldPath::default().key(list).index(index).key("value");
            Discrepancy::new(Claim::Set, address, (attribute, Some(value.into())), (location, field, actual))
        })
    };
    all.iter().copied().filter_map(missing).collect()
}

/// A text may be stored as the number or the boolean that it spells. Not every spelling can be told here.
fn means(written: &str, stored: &Value) -> bool {
    match stored {
        Value::String(stored) => stored == written,
        Value::Bool(stored) => written.to_lowercase().parse().ok().is_none_or(|written: bool| written == *stored),
        Value::Number(stored) => {
            written.starts_with('0') || written.parse().ok().is_none_or(|written| stored.as_f64() == Some(written))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case::the_same(&["a.b=one", "on=TRUE", "size=2.0"], &[], 0)]
    #[case::others(&["a.b=two", "on=false", "size=3", "c=one"], &[], 4)]
    #[case::set_twice(&["a.b=two", "a.b=one"], &[], 0)]
    #[case::inside_another(&["a=two", "a-b=null", "a.b=one", "a[0]=three"], &[], 0)]
    #[case::with_syntax(&["a.b={two}", "a\\.c=one", "d=null"], &[], 0)]
    #[case::overridden_in_a_value(&["a.b=two", "c=1,a.b=one"], &[], 0)]
    #[case::beside_a_write_only_list(&["a.b=two"], &["hidden"], 0)]
    fn only_a_plain_setting_is_compared(#[case] set: &[&str], #[case] declared: &[&str], #[case] faults: usize) {
        let rules = json!({"lists": ["set", "hidden"], "record": {}, "packed": "", "values": "/config"});
        let pairs = set.iter().filter_map(|it| it.split_once('='));
        let state = json!({"set": Value::from_iter(pairs.map(|(name, value)| json!({"name": name, "value": value})))});
        let record = json!({"config": {"a": {"b": "one"}, "on": true, "size": 2}});
        let rules = serde_json::from_value(rules).unwrap();
        let location = json!({"group": "", "version": "v1", "plural": "things", "name": "a"});
        let location = serde_json::from_value(location).unwrap();
        assert_eq!(settings(&rules, "t.a", declared, &state, (&location, &record)).len(), faults);
    }
}
