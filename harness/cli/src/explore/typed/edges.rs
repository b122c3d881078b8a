//! Values at the edges of what a validator allows. No schema has the range, but the error for a value outside it does.

use regex::regex;
use serde_json::{Value, json};

/// For an attribute that takes the values `ordinary`. A number's first edge is outside most ranges.
pub fn first(ordinary: &[Value]) -> Vec<Value> {
    let Some(like) = ordinary.first() else { return Vec::new() };
    let is_number = like.is_i64() || like.as_str().is_some_and(|text| text.parse::<i64>().is_ok());
    let numbers = [-1, 1].into_iter().filter(|_| is_number).map(|number| written_like(like, number));
    numbers.chain(of_share(ordinary)).collect()
}

/// There are none unless one of the values is a percentage.
pub fn of_share(ordinary: &[Value]) -> Vec<Value> {
    let is_share = ordinary.iter().filter_map(Value::as_str).any(|text| text.ends_with('%'));
    ["1%", "100%"].into_iter().filter(|_| is_share).map(Value::from).collect()
}

/// Each end of the range that an error names, and the numbers beside it. A baseline may allow what lies outside.
pub fn named_in(error: &str, like: &Value) -> Vec<Value> {
    // How the plugin libraries and the API server name a range, or its lower end.
    let range_pattern = regex!(
        r"(?:between|range) \(?(-?\d+)(?: and | ?- ?)(-?\d+)|(?:at least|greater than(?: or equal to)?) \(?(-?\d+)"
    );
    let ends = range_pattern.captures(error).into_iter().flat_map(|found| {
        Vec::from_iter(found.iter().skip(1).flatten().filter_map(|end| end.as_str().parse::<i64>().ok()))
    });
    ends.flat_map(|end| [end.saturating_sub(1), end, end.saturating_add(1)])
        .map(|number| written_like(like, number))
        .collect()
}

fn written_like(like: &Value, number: i64) -> Value {
    if like.is_string() { json!(number.to_string()) } else { json!(number) }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("expected weight to be in the range (1 - 100), got -1", json!([0, 1, 2, 99, 100, 101]))]
    #[case("Invalid value: -1: must be between 1 and 65535, inclusive", json!([0, 1, 2, 65534, 65535, 65536]))]
    #[case("must be in the range 1-100", json!([0, 1, 2, 99, 100, 101]))]
    #[case("expected seconds to be at least (600), got -1", json!([599, 600, 601]))]
    #[case("Invalid value: -1: must be odd", json!([]))]
    fn an_error_gives_the_range(#[case] error: &str, #[case] edges: Value) {
        assert_eq!(json!(named_in(error, &json!(2))), edges);
    }
}
