//! `live`: how an object differs from what a plain client's apply would make of it.

use serde_json::Value;

use super::Finding;
use crate::json::{self, Difference};

/// The server's own bookkeeping, which any write changes.
const BOOKKEEPING: [&str; 3] = ["managedFields", "resourceVersion", "generation"];
/// The server rewrites this for a manager called `kubectl`, from the very bytes that were sent.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// `plain` is the server's answer to a dry run on `live`.
pub fn compare(name: &str, live: &Value, plain: &Value) -> Vec<Finding> {
    let describe = |Difference { path, left, right }: Difference| {
        let text = match (left, right) {
            (Some(live), Some(plain)) => format!("{name}: {path} is {live}, but a plain client would make it {plain}"),
            (Some(live), None) => format!("{name}: {path} is {live}, but a plain client would not have it"),
            (None, plain) => {
                format!("{name}: {path} is missing; a plain client would make it {}", plain.unwrap_or_default())
            }
        };
        Finding::new(text, [path.to_string()])
    };
    json::differences(&content(live), &content(plain)).into_iter().flat_map(Difference::leaves).map(describe).collect()
}

fn content(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
        if let Some(annotations) =
            metadata.entry("annotations").or_insert(Value::Object(Default::default())).as_object_mut()
        {
            annotations.shift_remove(LAST_APPLIED);
        }
    }
    object
}

/// Whether the object that had this uid is still there, and not on its way out.
pub fn survives(uid: &Value, live: Option<&Value>) -> bool {
    live.is_some_and(|live| live["metadata"]["uid"] == *uid && live["metadata"]["deletionTimestamp"].is_null())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ownership_is_no_difference_but_a_lost_field_is() {
        let live = json!({"metadata": {"managedFields": [1], "generation": 1}});
        assert_eq!(compare("a", &live, &json!({"metadata": {"managedFields": [2], "generation": 2}})), []);
        let lost = compare("a", &live, &json!({"metadata": {}, "data": {"colour": "green"}}));
        assert_eq!(lost[0].evidence, ["data.colour"]);
    }

    #[test]
    fn a_terminating_or_recreated_object_has_not_survived() {
        let uid = json!("1");
        assert!(survives(&uid, Some(&json!({"metadata": {"uid": "1"}}))));
        assert!(!survives(&uid, Some(&json!({"metadata": {"uid": "2"}}))));
        assert!(!survives(&uid, Some(&json!({"metadata": {"uid": "1", "deletionTimestamp": "now"}}))));
    }
}
