//! What leaves the folder: its outputs, and the values that its foreign blocks read from the cluster.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath, Segment};
use tfconform_format::program::Phase;

use super::{Rehearsal, Remark, RiskKind, evidence::Evidence};
use crate::engine::{Plan, Values};

/// A controller changes it at any time.
const RESOURCE_VERSION: [&str; 2] = ["resource_version", "resourceVersion"];
const LONGEST_VALUE: usize = 80;

pub fn assess(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let (Some(old), Some(new)) = (evidence.last_old_plan(), evidence.plan(Phase::NewPlan)) else { return };
    let outputs: HashMap<_, _> = new.outputs().collect();
    for (name, before) in old.outputs() {
        let sides = Sides { old: before, new: outputs.get(name).copied(), at: FieldPath::default() };
        let (address, details) = (format!("output.{name}"), sides.differences(evidence));
        if !details.is_empty() {
            let text = if sides.new.is_some() { "would change" } else { "would be removed" };
            rehearsal.risks.push(evidence.risk(RiskKind::OutputChanged, evidence.about(&address, text, details)));
        }
    }
    reads(evidence, [old, new], rehearsal);
}

/// See [`tfconform_format::module::Read`] for what these resources hold.
fn reads(evidence: &Evidence<'_>, [old, new]: [&Plan; 2], rehearsal: &mut Rehearsal) {
    let Some(survey) = evidence.survey(Phase::NewPlan) else { return };
    let earlier: HashMap<&str, &Values> =
        old.changes().map(|change| (change.address.as_str(), &change.values)).collect();
    for change in new.changes() {
        let (Some(read), Some(old)) = (survey.read_at(&change.address), earlier.get(change.address.as_str())) else {
            continue;
        };
        let top = FieldPath::default().key("triggers_replace");
        let [was, is] = [*old, &change.values].map(|values| &values.after["triggers_replace"]);
        let compare = |at: FieldPath, code: &str| {
            let sides = Sides { old, new: Some(&change.values), at: at.index(0) };
            let is_known = !is_marked(&change.values.after_unknown, &at) && !is_marked(&old.after_unknown, &at);
            match [&old.after, &change.values.after].map(|values| part(values, &at).is_array()) {
                [true, false] if is_known => vec![format!("{code} fails")],
                [true, true] => sides.differences(evidence).iter().map(|line| format!("{code}: {line}")).collect(),
                _ => Vec::new(),
            }
        };
        let codes = || is["parts"].as_object().into_iter().flat_map(|parts| parts.keys());
        let is_whole = was["whole"].is_array() && is.get("whole").is_some();
        let details: Vec<String> = match is_whole {
            true => compare(top.key("whole"), &codes().map(String::as_str).join(", ")),
            false => codes().flat_map(|code| compare(top.key("parts").key(code), code)).collect(),
        };
        let module = change.address.rsplit_once("terraform_data.").map_or("", |(module, _)| module);
        let what = if read.argument.is_empty() { "its value".into() } else { format!("its `{}`", read.argument) };
        let address = format!("{module}{}", read.address);
        let remark =
            |text: &str, details| Remark { details, ..Remark::at(&address, &read.place, format!("{what} {text}")) };
        if details.iter().any(|line| line.ends_with(" fails")) {
            rehearsal
                .risks
                .push(evidence.risk(RiskKind::Refused, remark("can't be computed with the new release", details)));
        } else if !details.is_empty() {
            rehearsal.risks.push(evidence.risk(RiskKind::OutputChanged, remark("would change", details)));
        } else if !is_whole && codes().any(|code| was["parts"].get(code).is_none()) {
            rehearsal.review.push(remark("reads something else than before, which could not be compared", Vec::new()));
        }
    }
}

/// One value, in the last plan of each side.
struct Sides<'a> {
    old: &'a Values,
    new: Option<&'a Values>,
    at: FieldPath,
}

impl Sides<'_> {
    fn differences(&self, evidence: &Evidence<'_>) -> Vec<String> {
        let (gone, at) = (Values::default(), &self.at);
        let (old, new) = (self.old, self.new.unwrap_or(&gone));
        // What the old programs' own plan changes is not the upgrade's doing.
        let drifting = json::differences(part(&old.before, at), part(&old.after, at));
        let is_blank = |value: &Value| {
            json::descendants(value)
                .all(|it| it.is_null() || it.is_object() || it.is_array() || *it == "" || *it == false || *it == 0)
        };
        let describe = |Difference { path, left, right }: Difference| {
            let whole = FieldPath([&at.0[..], &path.0].concat());
            let is_noise = drifting.iter().any(|drift| path.0.starts_with(&drift.path.0))
                || [old, new].iter().any(|side| is_marked(&side.after_unknown, &whole))
                || matches!(path.0.last(), Some(Segment::Key(key)) if RESOURCE_VERSION.contains(&key.as_str()))
                // A new release has attributes that the old one lacks.
                || (left.is_none() && matches!(path.0.last(), Some(Segment::Key(_))) && right.as_ref().is_some_and(is_blank));
            let is_hidden = [old, new].iter().any(|side| is_marked(&side.after_sensitive, &whole));
            let shown = |value: Option<Value>| match value {
                None => "absent".to_owned(),
                Some(Value::Array(_)) => "a list".to_owned(),
                Some(Value::Object(_)) => "an object".to_owned(),
                Some(value) if is_hidden && !value.is_null() => "<secret>".to_owned(),
                Some(value) => evidence.quote(&value.to_string()).chars().take(LONGEST_VALUE).collect(),
            };
            let place = if path.0.is_empty() || is_hidden {
                String::new()
            } else {
                format!("{}: ", evidence.quote(&path.to_string()))
            };
            (!is_noise).then(|| format!("{place}{} → {}", shown(left), shown(right)))
        };
        json::differences(part(&old.after, at), part(&new.after, at)).into_iter().filter_map(describe).collect()
    }
}

fn part<'a>(value: &'a Value, path: &FieldPath) -> &'a Value {
    value.pointer(&path.pointer()).unwrap_or(&Value::Null)
}

/// Whether the value at a path, or one around it, has a mark. `marks` has the shape of the values.
fn is_marked(marks: &Value, path: &FieldPath) -> bool {
    (0..=path.0.len()).any(|length| *part(marks, &FieldPath(path.0[..length].to_vec())) == true)
}
