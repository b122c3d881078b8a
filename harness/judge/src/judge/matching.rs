//! The matchers of `assert`.

use serde_json::Value;
use tfconform_base::json::{self, FieldPath};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lists {
    /// By length and position, for `has`.
    Exact,
    /// With other items and in any order, for `contains`.
    Loose,
}

/// One place where a value is not as wanted.
#[derive(Debug)]
pub struct Mismatch {
    pub path: FieldPath,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    NoItemLike(Value),
    Length { actual: usize, wanted: usize },
    Value { actual: Value, wanted: Value },
}

/// Where `actual` does not match `wanted`. Maps match by subset, so a null matches a key that is absent.
pub fn mismatches(wanted: &Value, actual: &Value, lists: Lists) -> Vec<Mismatch> {
    at(&FieldPath::default(), wanted, actual, lists)
}

fn at(path: &FieldPath, wanted: &Value, actual: &Value, lists: Lists) -> Vec<Mismatch> {
    let mismatch = |kind| Mismatch { path: path.clone(), kind };
    match (wanted, actual) {
        (Value::Object(wanted), Value::Object(_)) => {
            wanted.iter().flat_map(|(key, value)| at(&path.key(key), value, &actual[key], lists)).collect()
        }
        (Value::Object(map), Value::Null) if map.values().any(|value| !value.is_null()) => {
            at(path, wanted, &Value::Object(Default::default()), lists)
        }
        (Value::Array(wanted), Value::Array(actual)) if lists == Lists::Loose => {
            let fits =
                |item| (0..actual.len()).filter(|index| at(path, item, &actual[*index], lists).is_empty()).collect();
            let candidates: Vec<Vec<usize>> = wanted.iter().map(fits).collect();
            let mut taken_by = vec![None; actual.len()];
            let unmatched = (0..wanted.len())
                .filter(|item| !assign(*item, &candidates, &mut taken_by, &mut vec![false; actual.len()]));
            unmatched.map(|item| mismatch(Kind::NoItemLike(wanted[item].clone()))).collect()
        }
        (Value::Array(wanted), Value::Array(actual)) if wanted.len() == actual.len() => {
            let pairs = wanted.iter().zip(actual).enumerate();
            pairs.flat_map(|(index, (wanted, actual))| at(&path.index(index), wanted, actual, lists)).collect()
        }
        (Value::Array(wanted), Value::Array(actual)) => {
            vec![mismatch(Kind::Length { actual: actual.len(), wanted: wanted.len() })]
        }
        _ if json::same_scalar(wanted, actual) => Vec::new(),
        _ => vec![mismatch(Kind::Value { actual: actual.clone(), wanted: wanted.clone() })],
    }
}

/// Gives a wanted item an actual item of its own, moving earlier ones aside if they can go elsewhere.
fn assign(item: usize, candidates: &[Vec<usize>], taken_by: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    candidates[item].iter().any(|&slot| {
        let free = !std::mem::replace(&mut tried[slot], true)
            && taken_by[slot].is_none_or(|other| assign(other, candidates, taken_by, tried));
        if free {
            taken_by[slot] = Some(item);
        }
        free
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[rstest]
    #[case::subset(json!({"a": 1}), json!({"a": 1, "b": 2}), true, true)]
    #[case::by_type(json!({"a": "1"}), json!({"a": 1}), false, false)]
    #[case::order(json!([1, 2]), json!([2, 1]), false, true)]
    #[case::length(json!([1]), json!([1, 2]), false, true)]
    #[case::one_item_matches_once(json!([1, 1]), json!([1, 2]), false, false)]
    #[case::not_greedy(json!([{"a": 1}, {"a": 1, "b": 2}]), json!([{"a": 1, "b": 2}, {"a": 1}]), false, true)]
    #[case::empty_is_not_absent(json!({"a": {}}), json!({}), false, false)]
    #[case::null_is_absent(json!({"a": null}), json!({}), true, true)]
    fn has_and_contains(#[case] wanted: Value, #[case] actual: Value, #[case] has: bool, #[case] contains: bool) {
        assert_eq!(mismatches(&wanted, &actual, Lists::Exact).is_empty(), has);
        assert_eq!(mismatches(&wanted, &actual, Lists::Loose).is_empty(), contains);
    }
}
