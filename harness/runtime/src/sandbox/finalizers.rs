//! The finalizers that Kubernetes' own controllers clear.

use serde_json::Value;

const BUILT_IN: [&str; 5] =
    ["orphan", "foregroundDeletion", "kubernetes", "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"];

pub fn is_built_in_finalizer(finalizer: &Value) -> bool {
    BUILT_IN.iter().any(|name| finalizer == name)
}
