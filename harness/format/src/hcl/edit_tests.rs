use rstest::rstest;
use serde_json::json;

use super::*;
use crate::hcl::{Outline, Shapes};

const TEXT: &str = r#"
resource "t" "x" {
  metadata { name = "x" }
  data = { a = "1", "b.c" = "2" } # a comment
  spec {
    port { number = 80 }
    port { number = 81 }
    values = [yamlencode({ colour = "teal" })]
    host   = var.host
  }
}
"#;

/// The resource's values after the operations, with `strategy`, `rolling` and `port` as the schema's blocks.
fn edited(operations: Value) -> Result<(String, Value), EditError> {
    let operations: Vec<PatchOperation> = serde_json::from_value(operations).unwrap();
    let mut text = TEXT.to_owned();
    for operation in &operations {
        text = edit(&text, ["resource", "t", "x"], operation).unwrap()?;
    }
    let blocks = |inner: Value| json!({"block": {"block_types": inner}});
    let spec = blocks(json!({"strategy": blocks(json!({"rolling": {"block": {}}})), "port": {"block": {}}}));
    let schema = json!({"provider_schemas": {"p": {"resource_schemas": {"t": blocks(json!({"spec": spec}))}}}});
    let text = serde_json::from_value::<Shapes>(schema).unwrap().apply(&text).unwrap();
    let values =
        Outline::parse(&text).unwrap_or_else(|cause| panic!("{cause}:\n{text}")).resources().next().unwrap().2.clone();
    Ok((text, values))
}

#[rstest]
#[case(json!({"op": "replace", "path": "/metadata/name", "value": "y"}), "/metadata", json!({"name": "y"}))]
#[case(json!({"op": "add", "path": "/metadata/0/labels", "value": {"k": "v"}}), "/metadata/labels", json!({"k": "v"}))]
#[case(json!({"op": "remove", "path": "/metadata/name"}), "/metadata", json!({}))]
#[case(json!({"op": "remove", "path": "/data/b.c"}), "/data", json!({"a": "1"}))]
#[case(json!({"op": "add", "path": "/data/d~1e", "value": "${x}"}), "/data/d~1e", json!("${x}"))]
#[case(json!({"op": "remove", "path": "/spec/port/0"}), "/spec/port", json!({"number": 81}))]
#[case(json!({"op": "add", "path": "/spec/port/-", "value": {"number": 82}}), "/spec/port/2", json!({"number": 82}))]
#[case(json!({"op": "replace", "path": "/spec/port", "value": {"number": 1}}), "/spec/port", json!({"number": 1}))]
#[case(json!({"op": "replace", "path": "/spec/values/0/colour", "value": "red"}), "/spec/values/0/yamlencode()/colour", json!("red"))]
fn an_operation_changes_its_place(#[case] operation: Value, #[case] place: &str, #[case] expected: Value) {
    assert_eq!(edited(json!([operation])).unwrap().1.pointer(place), Some(&expected));
}

#[test]
fn the_schema_says_whether_a_new_map_is_a_block() {
    let (text, values) = edited(json!([
        {"op": "add", "path": "/spec/strategy", "value": {"rolling": {"surge": 1}, "labels": {"a": "b"}}},
        {"op": "replace", "path": "/spec/strategy/0/rolling/surge", "value": 2},
    ]))
    .unwrap();
    assert!(text.contains("strategy {") && text.contains("rolling {") && text.contains("labels = {"), "{text}");
    assert_eq!(values["spec"]["strategy"]["rolling"]["surge"], 2);
}

#[rstest]
#[case("/spec/prot", "there is no /spec/prot; there are /spec/port, /spec/values, /spec/host")]
#[case("/spec/port/number", "/spec/port is 2 blocks; choose one with an index, as in /spec/port/0")]
#[case("/spec/port/2", "there is no /spec/port/2; there are /spec/port/0, /spec/port/1")]
#[case("/spec/host/a", "/spec/host is not written out as a map or a list, so replace it whole")]
#[case("", "the path is empty; name an attribute or a block")]
fn a_bad_path_is_told_what_exists(#[case] path: &str, #[case] expected: &str) {
    assert_eq!(edited(json!([{"op": "remove", "path": path}])).unwrap_err().to_string(), expected);
}
