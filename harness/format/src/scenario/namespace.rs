//! The run's own namespace: its placeholder, and which objects get it.

use serde_json::Value;
use tfconform_base::json;

use super::Crd;
use crate::object::ObjectRef;

pub const PLACEHOLDER: &str = "${var.namespace}";
const ESCAPED: &str = "$${var.namespace}";

/// The built-in kinds that have no namespace. A table, because `lint` and `export` have no cluster to ask.
const CLUSTER_SCOPED: [(&str, &str); 12] = [
    ("", "Namespace Node PersistentVolume ComponentStatus"),
    (
        "admissionregistration.k8s.io",
        "MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy \
         ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding",
    ),
    ("apiextensions.k8s.io", "CustomResourceDefinition"),
    ("apiregistration.k8s.io", "APIService"),
    ("certificates.k8s.io", "CertificateSigningRequest ClusterTrustBundle"),
    ("flowcontrol.apiserver.k8s.io", "FlowSchema PriorityLevelConfiguration"),
    ("networking.k8s.io", "IngressClass IPAddress ServiceCIDR"),
    ("node.k8s.io", "RuntimeClass"),
    ("rbac.authorization.k8s.io", "ClusterRole ClusterRoleBinding"),
    ("resource.k8s.io", "DeviceClass DeviceTaintRule ResourceSlice"),
    ("scheduling.k8s.io", "PriorityClass"),
    ("storage.k8s.io", "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"),
];

/// The text between the placeholders, with each escaped one spelled out.
pub fn pieces(text: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for (index, stretch) in text.split(ESCAPED).enumerate() {
        let mut parts = stretch.split(PLACEHOLDER);
        let last = pieces.last_mut().expect("never empty");
        last.extend([if index > 0 { PLACEHOLDER } else { "" }, parts.next().unwrap_or_default()]);
        pieces.extend(parts.map(str::to_owned));
    }
    pieces
}

pub fn fill(text: &str, namespace: &str) -> String {
    pieces(text).join(namespace)
}

pub fn fill_value(value: &Value, namespace: &str) -> Value {
    json::map_strings(value, &|text| fill(text, namespace))
}

/// Which kinds of a scenario have no namespace.
#[derive(Debug, Clone)]
pub struct Scopes {
    /// Groups and kinds.
    cluster_scoped: Vec<(String, String)>,
}

impl Scopes {
    /// The built-in kinds, and those of the CRDs among `objects`.
    pub fn with<'a>(objects: impl Iterator<Item = &'a Value>) -> Self {
        let built_in = CLUSTER_SCOPED
            .iter()
            .flat_map(|(group, kinds)| kinds.split(' ').map(|kind| ((*group).into(), kind.into())));
        let mut scopes = Self { cluster_scoped: built_in.collect() };
        for crd in objects.filter(|object| object["kind"] == Crd::KIND && object["spec"]["scope"] == "Cluster") {
            let text = |pointer| crd.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
            scopes.add_cluster_scoped(text("/spec/group"), text("/spec/names/kind"));
        }
        scopes
    }

    pub fn add_cluster_scoped(&mut self, group: &str, kind: &str) {
        self.cluster_scoped.push((group.into(), kind.into()));
    }

    pub fn is_namespaced(&self, object: &ObjectRef) -> bool {
        !self.cluster_scoped.iter().any(|(group, kind)| group == object.group() && *kind == object.kind)
    }

    /// The object, with the placeholder for its namespace if it needs one and names none.
    pub fn place(&self, object: &Value) -> Value {
        let mut object = object.clone();
        if self.is_namespaced(&ObjectRef::of(&object)) && object["metadata"]["namespace"].is_null() {
            object["metadata"]["namespace"] = PLACEHOLDER.into();
        }
        object
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_placeholder_is_filled() {
        let text = "${var.namespace}-$${var.namespace}-${var.other}-${var.namespace}";
        assert_eq!(super::fill(text, "ns"), "ns-${var.namespace}-${var.other}-ns");
    }
}
