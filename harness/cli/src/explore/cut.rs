//! The pieces that can be cut out of a case's two objects.

use serde_json::Value;
use tfconform_base::json::FieldPath;

use super::case::Case;

/// One field or item, by its place in each object that has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Cut {
    before: Option<FieldPath>,
    after: Option<FieldPath>,
}

impl Cut {
    /// Whether making this cut takes `other` away too.
    pub fn covers(&self, other: &Self) -> bool {
        let holds = |outer: &Option<FieldPath>, inner: &Option<FieldPath>| {
            inner.as_ref().is_none_or(|inner| outer.as_ref().is_some_and(|outer| inner.0.starts_with(&outer.0)))
        };
        holds(&self.before, &other.before) && holds(&self.after, &other.after)
    }
}

/// Every cut at a place that `may_cut` allows, each before those inside it.
pub fn cuts(case: &Case, may_cut: impl Fn(&FieldPath) -> bool) -> Vec<Cut> {
    let mut found = Vec::new();
    walk(Some((FieldPath::default(), &case.before)), Some((FieldPath::default(), &case.after)), &mut found);
    found.retain(|cut| cut.before.iter().chain(&cut.after).all(&may_cut));
    found
}

/// The case with these of its cuts made.
pub fn without<'a>(case: &Case, cuts: impl Iterator<Item = &'a Cut> + Clone) -> Case {
    let side = |object, place: fn(&Cut) -> Option<&FieldPath>| {
        prune(object, &FieldPath::default(), &cuts.clone().filter_map(place).collect::<Vec<_>>())
    };
    Case {
        before: side(&case.before, |cut| cut.before.as_ref()),
        after: side(&case.after, |cut| cut.after.as_ref()),
        ..case.clone()
    }
}

type Side<'a> = Option<(FieldPath, &'a Value)>;

fn walk(before: Side, after: Side, found: &mut Vec<Cut>) {
    let place = |side: &Side| side.as_ref().map(|(path, _)| path.clone());
    found.push(Cut { before: place(&before), after: place(&after) });
    let (mut left, mut right) = (children(&before), children(&after));
    let is_list = before.iter().chain(&after).any(|(_, value)| value.is_array());
    // An item that moved is still one piece. Those that are left over changed in place, or are on one side only.
    for by_value in [true, false] {
        left.retain(|one| {
            let partner = right.iter().position(|other| match (is_list, by_value) {
                (true, true) => one.1 == other.1,
                (true, false) => true,
                (false, _) => one.0.0.last() == other.0.0.last(),
            });
            partner.map(|index| walk(Some(one.clone()), Some(right.remove(index)), found)).is_none()
        });
    }
    left.into_iter().for_each(|one| walk(Some(one), None, found));
    right.into_iter().for_each(|other| walk(None, Some(other), found));
}

fn children<'a>(side: &Side<'a>) -> Vec<(FieldPath, &'a Value)> {
    match side {
        Some((at, Value::Object(map))) => map.iter().map(|(key, value)| (at.key(key), value)).collect(),
        Some((at, Value::Array(list))) => {
            list.iter().enumerate().map(|(index, item)| (at.index(index), item)).collect()
        }
        _ => Vec::new(),
    }
}

fn prune(value: &Value, at: &FieldPath, gone: &[&FieldPath]) -> Value {
    let kept = |at: FieldPath, value| (!gone.contains(&&at)).then(|| prune(value, &at, gone));
    match value {
        Value::Object(map) => map.iter().filter_map(|(key, value)| Some((key, kept(at.key(key), value)?))).collect(),
        Value::Array(list) => list.iter().enumerate().filter_map(|(index, item)| kept(at.index(index), item)).collect(),
        scalar => scalar.clone(),
    }
}
