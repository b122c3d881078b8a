//! Where an object lacks what its configuration sets, or has what no one asked for.

use std::collections::HashSet;

use serde_json::Value;
use tfconform_base::json::{self, FieldPath, Segment};
use tfconform_format::{
    module::{Argument, Declaration},
    provider::ValueRules,
    scenario::Action,
};

use super::{
    Holding,
    pairs::{Pair, Pairs, Spot, Tally, text, texts},
};
use crate::{
    engine::ResourceChange,
    judge::{
        fields::{Field, MergeKeys, Turn},
        names::{covers, is_in, is_zero},
    },
    trace::{Claim, Discrepancy, Opinion},
};

/// What an apply was to do for one resource.
pub struct Sending<'a> {
    pub change: &'a ResourceChange,
    /// Its attributes after the apply.
    pub state: &'a Value,
    pub declaration: &'a Declaration<'a>,
    /// The attributes that no plan shows.
    pub write_only: &'a [String],
    /// The field manager under which the provider created the object, if this apply did that.
    pub creator: Option<&'a str>,
    pub rules: &'a ValueRules,
}

/// Also gives the attributes that the configuration sets, and that match no field.
pub fn sent(holding: &Holding, sending: &Sending) -> (Vec<Discrepancy>, Vec<FieldPath>) {
    let arguments = sending.declaration.arguments();
    let is_new = matches!(sending.change.action(), Action::Create | Action::Replace);
    let ignored = if is_new { Vec::new() } else { sending.declaration.ignore_changes() };
    let mut planned = sending.change.values.after.clone();
    fill(&mut planned, &sending.change.values.after_unknown, sending.state, &mut Vec::new(), 0, &arguments);
    for argument in arguments.iter().filter(|it| is_new && sending.write_only.iter().any(|name| it.names == [name])) {
        planned[argument.names[0]] = argument.literal.cloned().unwrap_or_default();
    }
    let is_set = |attribute: &FieldPath, value: &Value| {
        let path = attribute.keys();
        // A plan shows a zero for much that is unset, and for an argument of another block of the same type.
        let gives = |argument: &Argument| match argument.literal {
            _ if !is_zero(value) => true,
            Some(literal) => json::descendants(literal).any(|part| text(part) == text(value)),
            None => is_new,
        };
        !value.is_null()
            && arguments.iter().any(|argument| path.starts_with(&argument.names) && gives(argument))
            && !ignored.iter().any(|entry| covers(entry, attribute))
    };

    let pairs = holding.pairs(&planned);
    let is_empty = |value: &Value| is_zero(value) && (value.is_array() || value.is_object());
    let set = pairs.found.iter().filter(|pair| is_set(&pair.attribute, pair.value) && !is_empty(pair.value));
    let wanted = Vec::from_iter(set.filter_map(|pair| Some((pair, pair.field.schema.convert(pair.value)?))));
    let mut tally = Tally::default();
    tally.add_object(holding.object, 1);
    wanted.iter().for_each(|(pair, value)| tally.add(&pair.field.path, value, -1));

    let mut found = Vec::new();
    for (pair, value) in wanted.into_iter().filter(|(pair, _)| !pair.agrees()) {
        let Spot { path, value: actual, has_parent, is_named, schema } = &pair.field;
        // Only the server knows whether it drops a zero, or spells a value in another way.
        let is_sure = (actual.is_null() && !is_zero(&value)) || schema.format() == "byte";
        // Modules write a blank to leave an attribute unset.
        let is_unset = value == "" && *is_named && !is_in(&sending.rules.meaningful, path);
        let is_harmless = is_zero(&value) && actual.is_null() && is_in(&sending.rules.harmless, path);
        if !is_unset && !is_harmless && tally.is_short_of(path, &value) && (is_sure || *has_parent) {
            let server = if is_sure { Opinion::NotNeeded } else { Opinion::Wanted };
            found.push(Discrepancy { server, ..holding.discrepancy(Claim::Set, pair, Some(value)) });
        }
    }
    found.extend(
        sending.creator.into_iter().flat_map(|creator| unset(holding, &pairs, &planned, creator, sending.rules)),
    );
    let unmatched = pairs.unmatched.iter().filter(|(attribute, value)| is_set(attribute, value));
    (found, unmatched.map(|(attribute, _)| attribute.clone()).collect())
}

/// Takes from the state what the configuration sets and the plan leaves open. `siblings` counts the other
/// blocks that have the same `path`.
fn fill<'a>(
    planned: &mut Value,
    unknown: &'a Value,
    state: &Value,
    path: &mut Vec<&'a str>,
    siblings: usize,
    arguments: &[Argument],
) {
    let is_set = |argument: &Argument| path.starts_with(&argument.names) || argument.names.starts_with(path);
    match (unknown, planned) {
        (Value::Bool(true), planned) if arguments.iter().any(is_set) => {
            // A provider may leave even a literal open, if it takes a blank for nothing.
            let own = Vec::from_iter(arguments.iter().filter(|argument| argument.names == *path));
            planned.clone_from(
                own.first().and_then(|it| it.literal).filter(|_| siblings == 0 && own.len() == 1).unwrap_or(state),
            );
        }
        (Value::Object(marks), Value::Object(planned)) => {
            for (name, marks) in marks {
                path.push(name);
                fill(planned.entry(name).or_insert(Value::Null), marks, &state[name], path, siblings, arguments);
                path.pop();
            }
        }
        (Value::Array(marks), Value::Array(planned)) => {
            let siblings = siblings + planned.len().saturating_sub(1);
            for (index, (marks, planned)) in marks.iter().zip(planned).enumerate() {
                fill(planned, marks, &state[index], path, siblings, arguments);
            }
        }
        _ => {}
    }
}

/// The fields of a new object that its creator manages, and that the plan does not show. Most are the server's defaults.
fn unset(holding: &Holding, pairs: &Pairs, planned: &Value, creator: &str, rules: &ValueRules) -> Vec<Discrepancy> {
    let shown = pairs.found.iter().filter(|pair| !pair.value.is_null());
    let shown: HashSet<&FieldPath> = shown.map(|pair| &pair.field.path).collect();
    // Such a value may belong to an attribute that is not called as its field is.
    let unmatched = pairs.unmatched.iter().filter(|(attribute, _)| attribute.0.len() > 1);
    let renamed: HashSet<String> =
        unmatched.flat_map(|(_, value)| json::descendants(value)).map(text).chain(texts(planned)).collect();
    let is_suspect = |field: &Field| {
        field.managers.iter().flatten().any(|manager| manager == creator)
            && matches!(&field.path.0[..], [first, .., Segment::Key(_)] | [first] if *first != Segment::Key("metadata".into()))
            && !field.value.is_object()
            && !shown.contains(&field.path)
            && !renamed.contains(&text(&field.value))
            && !is_in(&rules.harmless, &field.path)
    };
    let fields = MergeKeys::of([holding.object]).fields(holding.object);
    let suspects = fields.iter().filter(|(place, field)| place.last() != Some(&Turn::Order) && is_suspect(field));
    let describe = |(_, Field { path, value, .. }): (_, &Field)| {
        let claim = Claim::Unset { is_meaningful: is_in(&rules.meaningful, path) };
        let field = holding.spot(path.clone(), value);
        let pair = Pair { attribute: FieldPath::default(), value: &Value::Null, field };
        Discrepancy { server: Opinion::Wanted, ..holding.discrepancy(claim, &pair, None) }
    };
    suspects.map(describe).collect()
}
