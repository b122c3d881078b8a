//! The cause of a failure, as far as it shows in what the provider sent.

use serde_json::Value;
use tfconform_base::json::{self, Difference, FieldPath};
use tfconform_format::scenario::Check;

use super::{Fault, Subject, twin::carries};
use crate::trace::{Exchange, StepTrace};

const MOST_LINES: usize = 8;

/// `faults` are those that are reported.
pub fn lines(step: &StepTrace, faults: &[Fault]) -> Vec<String> {
    let mut lines = Vec::new();
    for write in &step.manifest_writes {
        let is_wrong =
            |fault: &Fault| fault.check == Check::Live && fault.subject == Subject::Resource(write.address.clone());
        let complaint = match &write.refusal {
            Some(refusal) => refusal.to_string(),
            None if faults.iter().any(is_wrong) => faults.iter().map(|fault| fault.text.as_str()).collect(),
            None => continue,
        };
        lines.extend(sent(&write.manifest, &write.body, &complaint));
        lines.extend(write.plain_refusal.iter().map(|refusal| {
            format!("a plain client's apply of \"{}\" is refused too ({} {})", write.name, refusal.code, refusal.reason)
        }));
    }
    let of_fields: indexmap::IndexSet<String> = faults.iter().filter_map(|fault| of_field(step, fault)).collect();
    lines.extend(of_fields.into_iter().take(MOST_LINES));
    lines
}

/// For a field that differs from the twin's: whether this step sent it.
fn of_field(step: &StepTrace, fault: &Fault) -> Option<String> {
    let (location, path, value) = fault.field.as_ref().filter(|_| fault.check.stops_a_run())?;
    let writes: Vec<&Exchange> =
        step.exchanges().filter(|write| write.wrote() && write.location.same_object(location)).collect();
    let bodies = writes.iter().map(|write| write.decoded.as_ref().or((!write.body.is_null()).then_some(&write.body)));
    let bodies: Vec<&Value> = bodies.collect::<Option<_>>()?;
    Some(match value {
        _ if writes.is_empty() => format!("sent nothing for {location} in this step"),
        Some(value) if bodies.iter().any(|body| carries(body, path, value)) => format!("sent {path} as {value}"),
        Some(_) => format!("wrote {location}, but left {path} as it was"),
        None => format!("wrote {location} without {path}"),
    })
}

/// The differences that stand beside a field which `complaint` names come first.
fn sent(manifest: &Value, body: &Value, complaint: &str) -> Vec<String> {
    let mut differences = json::differences(&json::without_nulls(manifest), &json::without_nulls(body));
    let parent = |path: &FieldPath| FieldPath(path.0[..path.0.len().saturating_sub(1)].to_vec());
    let nearness = |path: &FieldPath| {
        let mut around = std::iter::successors(Some(path.clone()), |path| (path.0.len() > 1).then(|| parent(path)));
        around.find(|path| complaint.contains(&path.to_string())).map_or(0, |path| path.0.len())
    };
    differences.sort_by_cached_key(|difference| std::cmp::Reverse(nearness(&difference.path)));
    let describe = |Difference { path, left, right }: &Difference| match (left, right) {
        (Some(declared), Some(sent)) => format!("sent {path} as {sent}, but the manifest declares {declared}"),
        (Some(_), None) => format!("did not send {path}, which the manifest declares"),
        (None, _) => format!("sent {path}, which the manifest does not declare"),
    };
    let more =
        differences.len().checked_sub(MOST_LINES).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    differences.iter().take(MOST_LINES).map(describe).chain(more).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_field_that_the_server_complains_of_comes_first() {
        let manifest = json!({"spec": {"uri": {"prefix": "/a"}}});
        let body = json!({"spec": {"default": 1, "uri": {"prefix": "/a", "exact": "/a"}, "unset": null}});
        assert_eq!(
            super::sent(&manifest, &body, "spec.uri must validate one and only one schema"),
            [
                "sent spec.uri.exact, which the manifest does not declare",
                "sent spec.default, which the manifest does not declare"
            ]
        );
    }
}
