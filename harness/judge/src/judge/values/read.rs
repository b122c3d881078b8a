//! Where the state, after an import, an apply or the read of a data source, is not as the object is.

use std::collections::HashSet;

use serde_json::Value;
use tfconform_format::{hcl::Address, module::Argument, provider::ValueRules};

use super::{
    Holding,
    pairs::{Pair, texts},
};
use crate::{
    judge::names::{is_zero, same},
    trace::{Claim, Discrepancy, Opinion},
};

/// After an apply: the values in the state that the configuration does not set, and that the object has otherwise.
pub fn left_over(holding: &Holding, state: &Value, rules: &ValueRules, arguments: &[Argument]) -> Vec<Discrepancy> {
    let is_set = |it: &Discrepancy| arguments.iter().any(|argument| it.attribute.keys().starts_with(&argument.names));
    let is_filled = |it: &Discrepancy| it.given.as_ref().is_some_and(|given| !is_zero(given));
    read(holding, state, rules).into_iter().filter(|it| is_filled(it) && !is_set(it)).collect()
}

pub fn read(holding: &Holding, state: &Value, rules: &ValueRules) -> Vec<Discrepancy> {
    let pairs = holding.pairs(state);
    let resource_type = Address::parse(holding.address).and_then(|it| it.resource_type()).unwrap_or_default();
    // Two attributes may share a field, as a Secret's text and its binary data do.
    let filled = pairs.found.iter().filter(|pair| !is_zero(pair.value));
    let filled: HashSet<_> =
        filled.flat_map(|pair| (1..=pair.field.path.0.len()).map(|end| &pair.field.path.0[..end])).collect();
    let is_wrong = |pair: &&Pair| {
        let (actual, path) = (pair.field.value, format!("{resource_type}.{}", pair.attribute.keys().join(".")));
        let is_compared = pair.field.schema.format() != "date-time"
            && !rules.unread.iter().any(|name| format!(".{path}.").contains(&format!(".{name}.")));
        let is_empty = texts(actual).is_empty();
        is_compared
            && !actual.is_null()
            && match pair.value {
                blank if is_zero(blank) => !is_empty && !filled.contains(&pair.field.path.0[..]),
                value => pair.field.schema.convert(value).is_some_and(|value| !same(&value, actual)) && !pair.agrees(),
            }
    };
    let describe = |pair: &Pair| {
        // The state may leave out what is only the server's default.
        let may_be_default = is_zero(pair.value) && !pair.field.path.keys().starts_with(&["status"]);
        let given = Some(pair.value.clone()).filter(|it| !it.is_null());
        let server = if may_be_default { Opinion::Wanted } else { Opinion::NotNeeded };
        Discrepancy { server, ..holding.discrepancy(Claim::Read, pair, given) }
    };
    pairs.found.iter().filter(is_wrong).map(describe).collect()
}
