//! For `live`, where no dry run can show removals: fields that an earlier manifest declared, and that are still there.
//!
//! The object's `managedFields` say who owns a field, and by which keys each list's items are told apart.

use serde_json::{Map, Value};
use tfconform_base::json::{self, FieldPath, items};

/// A field of the live object that the manifest no longer declares and no other manager owns.
#[derive(Debug, Clone, PartialEq)]
pub struct Leftover {
    pub path: FieldPath,
    /// The largest part around it that the manifest dropped, for when the server will not remove the field alone.
    pub dropped: FieldPath,
}

/// The part of each manager's field set that is about one place, and whether the manager is the provider.
type Owners<'a> = Vec<(&'a Value, bool)>;

pub fn find(earlier: &Value, current: &Value, live: &Value, is_provider: impl Fn(&str) -> bool) -> Vec<Leftover> {
    let entries = items(&live["metadata"]["managedFields"]).iter();
    let owners =
        entries.map(|entry| (&entry["fieldsV1"], is_provider(entry["manager"].as_str().unwrap_or_default()))).collect();
    let mut found = Vec::new();
    walk(&FieldPath::default(), None, earlier, Some(current), live, &owners, &mut found);
    found
}

fn walk(
    path: &FieldPath,
    dropped: Option<&FieldPath>,
    earlier: &Value,
    current: Option<&Value>,
    live: &Value,
    owners: &Owners<'_>,
    found: &mut Vec<Leftover>,
) {
    let dropped = dropped.or(current.is_none().then_some(path));
    // A field set with nothing under it means that the value is owned as one piece.
    let is_granular = owners.iter().any(|(set, _)| set.as_object().is_some_and(|set| !set.is_empty()));
    let is_foreign = owners.iter().any(|(_, is_provider)| !is_provider);
    match (earlier, live) {
        (Value::Object(earlier), Value::Object(live)) if !earlier.is_empty() && (is_granular || !is_foreign) => {
            for (key, value) in earlier {
                if let Some(live) = live.get(key) {
                    let owners = narrow(owners, |member| member.strip_prefix("f:") == Some(key));
                    let current = current.and_then(|current| current.get(key));
                    walk(&path.key(key), dropped, value, current, live, &owners, found);
                }
            }
        }
        (Value::Array(earlier), Value::Array(live)) if is_granular => {
            for (index, item) in live.iter().enumerate() {
                let members = owners.iter().flat_map(|(set, _)| set.as_object().into_iter().flat_map(Map::keys));
                let Some(member) = members.into_iter().find(|member| names(member, item, false)) else { continue };
                let declared = |list: &[Value]| list.iter().find(|declared| names(member, declared, true)).cloned();
                if let Some(was) = declared(earlier) {
                    let (is, owners) =
                        (current.and_then(|list| declared(items(list))), narrow(owners, |other| other == member));
                    match is {
                        None if owners.iter().all(|(_, is_provider)| *is_provider) => {
                            found.push(Leftover {
                                path: path.index(index),
                                dropped: dropped.cloned().unwrap_or(path.index(index)),
                            });
                        }
                        _ => walk(&path.index(index), dropped, &was, is.as_ref(), item, &owners, found),
                    }
                }
            }
        }
        _ => found.extend(
            dropped.filter(|_| !is_foreign).map(|dropped| Leftover { path: path.clone(), dropped: dropped.clone() }),
        ),
    }
}

fn narrow<'a>(owners: &Owners<'a>, is_member: impl Fn(&str) -> bool) -> Owners<'a> {
    let inner = |(set, is_provider): &(&'a Value, bool)| {
        Some((set.as_object()?.iter().find(|(member, _)| is_member(member))?.1, *is_provider))
    };
    owners.iter().filter_map(inner).collect()
}

/// Whether a member of a field set, such as `k:{"name":"web"}`, is this list item. A manifest may leave out a key
/// that has a default, as a port's protocol does.
fn names(member: &str, item: &Value, may_default: bool) -> bool {
    match member.split_once(':').and_then(|(form, rest)| Some((form, serde_json::from_str::<Value>(rest).ok()?))) {
        Some(("v", value)) => json::same_scalar(&value, item),
        Some(("k", Value::Object(keys))) => {
            keys.iter().all(|(key, value)| item.get(key).map_or(may_default, |own| json::same_scalar(own, value)))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn paths(earlier: Value, current: Value, mut live: Value, provider: Value, other: Value) -> Vec<String> {
        live["metadata"] = json!({"managedFields": [{"manager": "provider", "fieldsV1": provider}, {"manager": "other", "fieldsV1": other}]});
        find(&earlier, &current, &live, |manager| manager == "provider")
            .iter()
            .map(|leftover| leftover.path.to_string())
            .collect()
    }

    #[test]
    fn a_dropped_key_is_left_over_unless_another_manager_owns_it() {
        let all = json!({"data": {"kept": "1", "stale": "2", "shared": "3"}});
        let (provider, other) =
            (json!({"f:data": {"f:kept": {}, "f:stale": {}, "f:shared": {}}}), json!({"f:data": {"f:shared": {}}}));
        assert_eq!(paths(all.clone(), json!({"data": {"kept": "1"}}), all, provider, other), ["data.stale"]);
    }

    #[test]
    fn list_items_are_told_apart_by_their_keys_and_not_their_position() {
        let live = json!({"ports": [{"port": 2, "protocol": "TCP", "name": "b"}, {"port": 1, "protocol": "TCP"}]});
        let owned = json!({"f:ports": {r#"k:{"port":1,"protocol":"TCP"}"#: {".": {}}, r#"k:{"port":2,"protocol":"TCP"}"#: {"f:name": {}}}});
        let earlier = json!({"ports": [{"port": 1}, {"port": 2, "name": "b"}]});
        assert_eq!(
            paths(earlier, json!({"ports": [{"port": 2}]}), live, owned, json!({})),
            ["ports[0].name", "ports[1]"]
        );
    }

    #[test]
    fn nothing_inside_another_managers_atomic_map_is_left_over() {
        let all = json!({"selector": {"a": "1"}});
        assert!(paths(all.clone(), json!({}), all, json!({}), json!({"f:selector": {}})).is_empty());
    }
}
