//! The cause of a failure: how the body that a provider sent differs from the manifest.

use serde_json::Value;

use crate::json::{self, Difference, FieldPath};

const MOST_LINES: usize = 8;

/// The differences that stand beside a field which `complaint` names come first.
pub fn sent(manifest: &Value, body: &Value, complaint: &str) -> Vec<String> {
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
