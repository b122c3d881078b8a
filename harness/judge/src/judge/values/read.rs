//! Where the state, after an import or the read of a data source, is not as the object is.

use std::collections::HashSet;

use serde_json::Value;
use tfconform_format::provider::ValueRules;

use super::{
    Holding,
    pairs::{Pair, texts},
};
use crate::{
    judge::names::{is_zero, names, same},
    trace::{Claim, Discrepancy, Opinion},
};

pub fn read(holding: &Holding, state: &Value, rules: &ValueRules) -> Vec<Discrepancy> {
    let pairs = holding.pairs(state);
    // Two attributes may share a field, as a Secret's text and its binary data do.
    let filled = pairs.found.iter().filter(|pair| !is_zero(pair.value));
    let filled: HashSet<_> =
        filled.flat_map(|pair| (1..=pair.field.path.0.len()).map(|end| &pair.field.path.0[..end])).collect();
    let is_wrong = |pair: &&Pair| {
        let (actual, path) = (pair.field.value, names(&pair.attribute).join("."));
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
        let may_be_default = is_zero(pair.value) && !names(&pair.field.path).starts_with(&["status"]);
        let given = Some(pair.value.clone()).filter(|it| !it.is_null());
        let server = if may_be_default { Opinion::Wanted } else { Opinion::NotNeeded };
        Discrepancy { server, ..holding.discrepancy(Claim::Read, pair, given) }
    };
    pairs.found.iter().filter(is_wrong).map(describe).collect()
}
