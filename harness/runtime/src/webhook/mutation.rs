//! Applies a webhook's patch so that a second pass changes nothing. A webhook sees an object again at each update.

use json_patch::{Patch, PatchError, PatchOperation};
use serde_json::{Value, json};

pub fn mutated(object: &Value, patch: &Patch) -> Result<Value, PatchError> {
    let mut result = object.clone();
    for (index, operation) in patch.iter().enumerate() {
        let is_done = match operation {
            PatchOperation::Test(test) if result.pointer(test.path.as_str()) != Some(&test.value) => {
                return Ok(object.clone());
            }
            PatchOperation::Remove(remove) => result.pointer(remove.path.as_str()).is_none(),
            PatchOperation::Move(moved) => result.pointer(moved.from.as_str()).is_none(),
            PatchOperation::Add(add) => {
                let (parent, key) = add.path.as_str().rsplit_once('/').unwrap_or_default();
                make_parents(&mut result, parent, key);
                let is_same = |item: &Value| {
                    *item == add.value || (item["name"].is_string() && item["name"] == add.value["name"])
                };
                result.pointer(parent).and_then(Value::as_array).is_some_and(|items| items.iter().any(is_same))
            }
            _ => false,
        };
        if !is_done {
            json_patch::patch(&mut result, std::slice::from_ref(operation)).map_err(|mut error| {
                error.operation = index;
                error
            })?;
        }
    }
    Ok(result)
}

/// Adds the map or the list at `pointer`, and those around it, so that it can take `key`.
fn make_parents(object: &mut Value, pointer: &str, key: &str) {
    let is_missing = object.pointer(pointer).is_none_or(Value::is_null);
    let Some((parent, own_key)) = pointer.rsplit_once('/').filter(|_| is_missing) else { return };
    make_parents(object, parent, own_key);
    if let Some(map) = object.pointer_mut(parent).and_then(Value::as_object_mut) {
        let empty = if key == "-" || key == "0" { json!([]) } else { json!({}) };
        map.insert(own_key.replace("~1", "/").replace("~0", "~"), empty);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(object: &Value, operations: Value) -> Result<Value, PatchError> {
        mutated(object, &serde_json::from_value(operations).unwrap())
    }

    #[test]
    fn a_second_pass_changes_nothing() {
        let operations = json!([
            {"op": "add", "path": "/metadata/annotations/mesh~1status", "value": "injected"},
            {"op": "add", "path": "/spec/containers/-", "value": {"name": "proxy"}},
            {"op": "add", "path": "/spec/tolerations/-", "value": {"key": "spot"}},
            {"op": "remove", "path": "/spec/priority"},
        ]);
        let once = apply(
            &json!({"metadata": {}, "spec": {"containers": [{"name": "main"}], "priority": 1}}),
            operations.clone(),
        );
        let spec = json!({"containers": [{"name": "main"}, {"name": "proxy"}], "tolerations": [{"key": "spot"}]});
        let mut once = once.unwrap();
        assert_eq!(once, json!({"metadata": {"annotations": {"mesh/status": "injected"}}, "spec": spec}));
        once["spec"]["containers"][1]["imagePullPolicy"] = json!("Always");
        assert_eq!(apply(&once, operations).unwrap(), once);
    }

    #[test]
    fn a_test_chooses_the_objects_and_any_other_misfit_is_an_error() {
        let (object, replace) = (json!({"a": 1}), json!({"op": "replace", "path": "/b", "value": 2}));
        assert_eq!(apply(&object, json!([{"op": "test", "path": "/a", "value": 2}, replace])).unwrap(), object);
        assert_eq!(
            apply(&object, json!([{"op": "test", "path": "/a", "value": 1}, replace])).unwrap_err().operation,
            1
        );
    }
}
