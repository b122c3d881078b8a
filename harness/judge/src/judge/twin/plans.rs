//! The attributes in which a resource's plan in the run differs from its plan in a fresh apply, and the fields that
//! they explain.

use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath, Segment};
use tfconform_format::module::{Argument, Declaration};

use crate::{
    engine::ResourceChange,
    judge::names::{are_related, covers, is_zero, last_name, same},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reason {
    /// The fresh plan leaves it open, and the run's has kept the value from the state.
    Kept,
    /// It is under `ignore_changes`.
    Ignored,
    /// It is made from another resource or a data source, which may give the fresh apply another value.
    Derived,
}

/// `left` is the run's value, and `right` the fresh one.
#[derive(Default)]
pub struct PlanDifferences(Vec<(Reason, Difference)>);

impl PlanDifferences {
    /// `applied` and `created` are the resource's attributes after the run's apply, and after the fresh one.
    pub fn of(
        own: &ResourceChange,
        fresh: &ResourceChange,
        [applied, created]: [&Value; 2],
        declaration: &Declaration,
    ) -> Self {
        let (ignored, arguments) = (declaration.ignore_changes(), declaration.arguments());
        let classify = |difference: Difference| {
            let path = difference.path.keys();
            let sets = |argument: &&Argument| path.starts_with(&argument.names);
            let mut sources = arguments.iter().filter(sets).map(|argument| declaration.sources(argument));
            if ignored.iter().any(|entry| covers(entry, &difference.path)) {
                Some((Reason::Ignored, difference))
            } else if sources.any(|from| from.data_source || (from.resource && difference.right.is_none())) {
                let right = difference.right.or_else(|| created.pointer(&difference.path.pointer()).cloned());
                Some((Reason::Derived, Difference { right, ..difference }))
            } else {
                difference.right.as_ref().is_none_or(is_zero).then_some((Reason::Kept, difference))
            }
        };
        let [own, fresh] = [own, fresh].map(|change| json::without_nulls(&change.values.after));
        let leaves = |left, right| json::differences(left, right).into_iter().flat_map(Difference::leaves);
        // What both plans leave open shows only in the state. The next plan holds that to the configuration.
        let late =
            leaves(applied, &own).filter(|it| it.right.is_none() && it.left.as_ref().is_some_and(|it| !is_zero(it)));
        let late = late.filter_map(classify).filter(|(reason, _)| *reason == Reason::Derived);
        Self(leaves(&own, &fresh).filter_map(classify).chain(late).collect())
    }

    /// Whether an attribute that differs for this reason explains why the field is `own` and its twin `fresh`.
    pub fn explains(&self, reason: Reason, field: &FieldPath, own: Option<&Value>, fresh: Option<&Value>) -> bool {
        self.0.iter().any(|(found, difference)| *found == reason && explains(reason, difference, field, own, fresh))
    }

    /// An attribute for which the two applies were given other values, and that explains none of these fields. It may
    /// stand for any of them, as a chart's `values` do.
    pub fn unexplained<'a>(
        &self,
        fields: impl Iterator<Item = (&'a FieldPath, Option<&'a Value>, Option<&'a Value>)> + Clone,
    ) -> Option<(Reason, &FieldPath)> {
        let mut given = self.0.iter().filter(|(reason, Difference { left, right, .. })| {
            *reason != Reason::Kept && right.as_ref().is_some_and(|right| !right.is_null()) && left != right
        });
        let (reason, difference) = given.find(|(reason, difference)| {
            !fields.clone().any(|(field, own, fresh)| explains(*reason, difference, field, own, fresh))
        })?;
        Some((*reason, &difference.path))
    }
}

fn explains(
    reason: Reason,
    attribute: &Difference,
    field: &FieldPath,
    own: Option<&Value>,
    fresh: Option<&Value>,
) -> bool {
    let agrees = |attribute: &Option<Value>, field: Option<&Value>| match (attribute, field) {
        (Some(attribute), Some(field)) => same(attribute, field),
        (attribute, None) => attribute.as_ref().is_none_or(is_zero),
        (None, Some(_)) => false,
    };
    let Difference { path, left, right } = attribute;
    let is_named = are_related(last_name(path), last_name(field));
    match own {
        // A block with nothing set in it.
        Some(Value::Object(_)) => {
            path.0.iter().any(|segment| matches!(segment, Segment::Key(key) if are_related(key, last_name(field))))
        }
        None if reason != Reason::Kept => is_named && agrees(right, fresh),
        None => is_named && agrees(left, own),
        Some(_) => agrees(left, own) && (is_named || (reason != Reason::Kept && right != left && agrees(right, fresh))),
    }
}
