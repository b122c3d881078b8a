//! Where the state lacks a value that its own apply has waited for.

use regex::{Regex, regex};
use serde_json::Value;
use tfconform_base::json::FieldPath;
use tfconform_format::{object::Location, provider::Awaits};

use super::pairs::text;
use crate::{
    engine::ResourceChange,
    trace::{Claim, Discrepancy},
};

/// For an apply that has succeeded.
pub fn awaited(
    rules: &Awaits,
    change: &ResourceChange,
    state: &Value,
    (location, object): (&Location, &Value),
) -> Vec<Discrepancy> {
    let missing = |(written, pattern): (&String, &Value)| {
        let field = path(written);
        let attribute = FieldPath([FieldPath::default().key(&rules.copy).0, field.0.clone()].concat());
        // A provider may change only what its plan left open.
        let mut outer = (1..=attribute.0.len()).map(|end| FieldPath(attribute.0[..end].to_vec()).pointer());
        let was_open = outer.any(|place| change.values.after_unknown.pointer(&place).is_some_and(|mark| *mark == true));
        let is_left_out = rules.left_out.iter().any(|name| format!("{field}.").starts_with(&format!("{name}.")));
        let given = state.pointer(&attribute.pointer()).filter(|value| !value.is_null());
        let fits = |value: &Value| Regex::new(&text(pattern)).ok().is_none_or(|it| it.is_match(&text(value)));
        let actual = object.pointer(&field.pointer()).filter(|actual| fits(actual))?;
        let is_missed = was_open && !is_left_out && !given.is_some_and(fits);
        is_missed.then(|| {
            Discrepancy::new(Claim::Read, &change.address, (attribute, given.cloned()), (location, field, Some(actual)))
        })
    };
    let maps = rules.fields.iter().filter_map(|pointer| state.pointer(pointer)?.as_object());
    maps.flatten().filter_map(missing).collect()
}

fn path(written: &str) -> FieldPath {
    // One part of a path such as `metadata.annotations["a.b"]` or `spec.ports[0].port`.
    let part_pattern = regex!(r#"\["([^"]*)"\]|\[(\d+)\]|([^.\[]+)"#);
    part_pattern.captures_iter(written).fold(FieldPath::default(), |path, part| {
        match part.get(2).and_then(|digits| digits.as_str().parse().ok()) {
            Some(index) => path.index(index),
            None => path.key(part.extract::<1>().1[0]),
        }
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case::absent(r#"data["a.b"]"#, json!(true), json!({}), 1)]
    #[case::old(r#"data["a.b"]"#, json!(true), json!({"data": {"a.b": "41"}}), 1)]
    #[case::fresh(r#"data["a.b"]"#, json!(true), json!({"data": {"a.b": "42"}}), 0)]
    #[case::an_item("list[0].a", json!({"list": true}), json!({}), 1)]
    #[case::fixed_by_the_plan("list[0].a", json!({}), json!({}), 0)]
    #[case::never_in_the_state("status.a", json!(true), json!({}), 0)]
    fn the_state_has_what_was_waited_for(
        #[case] field: &str,
        #[case] unknown: Value,
        #[case] copy: Value,
        #[case] faults: usize,
    ) {
        let rules = Awaits { fields: vec!["/wait".into()], copy: "object".into(), left_out: vec!["status".into()] };
        let change =
            json!({"address": "t.a", "mode": "managed", "type": "t", "change": {"after_unknown": {"object": unknown}}});
        let object = json!({"data": {"a.b": "42"}, "list": [{"a": 42}], "status": {"a": 42}});
        let (change, state) =
            (serde_json::from_value(change).unwrap(), json!({"wait": {field: "^42$"}, "object": copy}));
        let location = json!({"group": "", "version": "v1", "plural": "things", "name": "a"});
        let location = serde_json::from_value(location).unwrap();
        assert_eq!(awaited(&rules, &change, &state, (&location, &object)).len(), faults);
    }
}
