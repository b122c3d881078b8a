//! How Kubernetes objects are named: by kind, as a manifest does, or by URL, as the API does.

use std::fmt;

use parse_display::Display;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An object, by kind and name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Display, Serialize, Deserialize, JsonSchema)]
#[display("{kind} {name}")]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ObjectRef {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    /// The run's own namespace, if none is named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

impl ObjectRef {
    pub fn of(object: &Value) -> Self {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        Self {
            api_version: text("/apiVersion").unwrap_or_default(),
            kind: text("/kind").unwrap_or_default(),
            name: text("/metadata/name").unwrap_or_default(),
            namespace: text("/metadata/namespace"),
        }
    }

    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }
}

/// The kind that a resource type is named after, in lower case: `configmap` for `kubernetes_config_map_v1`.
pub fn kind_in(resource_type: &str) -> String {
    resource_type.split('_').skip(1).filter(|word| !is_version(word)).collect()
}

/// Whether a word is an API version, such as `v1` or `v2beta2`.
pub fn is_version(word: &str) -> bool {
    word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// An object's place in the API. With an empty `name` it is the collection.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub group: String,
    pub version: String,
    pub plural: String,
    pub namespace: Option<String>,
    pub name: String,
    pub subresource: Option<String>,
}

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Text as one segment of a URL's path, or one value in its query.
pub fn url_encode(text: &str) -> impl fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

impl Location {
    pub fn cluster_scoped(group: &str, plural: &str, name: &str) -> Self {
        let (group, plural, name) = (group.into(), plural.into(), name.into());
        Self { group, version: "v1".into(), plural, namespace: None, name, subresource: None }
    }

    pub fn namespace(name: &str) -> Self {
        Self::cluster_scoped("", "namespaces", name)
    }

    pub fn crd(name: &str) -> Self {
        Self::cluster_scoped("apiextensions.k8s.io", "customresourcedefinitions", name)
    }

    /// Reads a request's path. Discovery, OpenAPI and health paths name no object.
    pub fn parse(path: &str) -> Option<Self> {
        let segments: Vec<String> = (path.split('/').filter(|segment| !segment.is_empty()))
            .map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
            .collect();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        let (group, version, rest) = match segments.as_slice() {
            ["api", version, rest @ ..] => ("", version, rest),
            ["apis", group, version, rest @ ..] => (*group, version, rest),
            _ => return None,
        };
        let (namespace, rest) = match rest {
            ["namespaces", _, "status" | "finalize"] | ["namespaces", _] => (None, rest),
            ["namespaces", namespace, rest @ ..] => (Some((*namespace).to_owned()), rest),
            _ => (None, rest),
        };
        Some(Self {
            group: group.into(),
            version: (*version).into(),
            plural: (*rest.first()?).into(),
            namespace,
            name: rest.get(1).copied().unwrap_or_default().into(),
            subresource: rest.get(2).map(|name| (*name).to_owned()),
        })
    }

    pub fn path(&self) -> String {
        let mut segments = if self.group.is_empty() { vec!["api"] } else { vec!["apis", &self.group] };
        segments.push(&self.version);
        segments.extend(self.namespace.iter().flat_map(|namespace| ["namespaces", namespace]));
        segments.extend([self.plural.as_str(), &self.name, self.subresource.as_deref().unwrap_or_default()]);
        let named = segments.iter().filter(|segment| !segment.is_empty());
        named.map(|segment| format!("/{}", url_encode(segment))).collect()
    }

    pub fn collection(&self) -> Self {
        Self { name: String::new(), subresource: None, ..self.clone() }
    }

    pub fn with_subresource(&self, subresource: Option<&str>) -> Self {
        Self { subresource: subresource.map(str::to_owned), ..self.clone() }
    }

    pub fn same_collection(&self, other: &Self) -> bool {
        (&self.group, &self.plural, &self.namespace) == (&other.group, &other.plural, &other.namespace)
    }

    /// Whatever the API version or the subresource.
    pub fn same_object(&self, other: &Self) -> bool {
        self.same_collection(other) && self.name == other.name
    }

    /// Equal for the locations that are the [same object](Self::same_object).
    pub fn identity(&self) -> Self {
        Self { version: String::new(), subresource: None, ..self.clone() }
    }

    /// Whether a write here changes which kinds the server has, or their schemas.
    pub fn defines_kinds(&self) -> bool {
        self.is_crd() || self.plural == "apiservices"
    }

    pub fn is_namespace(&self) -> bool {
        self.same_collection(&Self::namespace(""))
    }

    /// Whether it is the ServiceAccount that each namespace gets.
    pub fn is_default_account(&self) -> bool {
        self.group.is_empty() && self.plural == "serviceaccounts" && self.name == "default"
    }

    pub fn is_crd(&self) -> bool {
        self.same_collection(&Self::crd(""))
    }
}

/// As kubectl names it: `deployments.apps/web`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plural)?;
        let parts =
            [('.', self.group.as_str()), ('/', &self.name), ('/', self.subresource.as_deref().unwrap_or_default())];
        parts.iter().filter(|(_, part)| !part.is_empty()).try_for_each(|(mark, part)| write!(f, "{mark}{part}"))
    }
}

/// Why the API server refused a request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{code} {reason}: {message}")]
pub struct Refusal {
    pub code: u16,
    pub reason: String,
    pub message: String,
    /// Each as the server quotes it in `message`: the field, then what is wrong with it.
    pub causes: Vec<String>,
}

impl Refusal {
    pub fn from_status(code: u16, status: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let cause = |cause: &Value| match cause["field"].as_str() {
            Some(field) => format!("{field}: {}", text(&cause["message"])),
            None => text(&cause["message"]),
        };
        let causes = tfconform_base::json::items(&status["details"]["causes"]).iter().map(cause).collect();
        Self { code, reason: text(&status["reason"]), message: text(&status["message"]), causes }
    }
}

/// What the server writes into every object, and what a client-side apply notes for itself.
pub const BOOKKEEPING: [&[&str]; 8] = [
    &["status"],
    &["metadata", "uid"],
    &["metadata", "managedFields"],
    &["metadata", "resourceVersion"],
    &["metadata", "generation"],
    &["metadata", "creationTimestamp"],
    &["metadata", "selfLink"],
    &["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"],
];

/// Takes out what `kubectl get -o yaml` adds to an object, if it comes from there.
pub fn strip_server_fields(object: &mut Value) {
    if ["uid", "resourceVersion"].iter().all(|key| object["metadata"].get(key).is_none()) {
        return;
    }
    let revision: &[&str] = &["metadata", "annotations", "deployment.kubernetes.io/revision"];
    for (key, parents) in BOOKKEEPING.into_iter().chain([revision]).filter_map(<[_]>::split_last) {
        let parent = parents.iter().try_fold(&mut *object, |value, key| value.get_mut(key));
        parent.and_then(Value::as_object_mut).map(|map| map.shift_remove(*key));
    }
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|key, value| key != "annotations" || value.as_object().is_none_or(|map| !map.is_empty()));
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("/api/v1/namespaces/a", "namespaces/a", None)]
    #[case("/api/v1/namespaces/a/finalize", "namespaces/a/finalize", None)]
    #[case("/api/v1/namespaces/a/secrets", "secrets", Some("a"))]
    #[case("/apis/apps/v1/namespaces/a/deployments/web/scale", "deployments.apps/web/scale", Some("a"))]
    #[case("/apis/rbac.authorization.k8s.io/v1/clusterroles/a%3Ab", "clusterroles.rbac.authorization.k8s.io/a:b", None)]
    fn a_path_reads_and_prints_back(#[case] path: &str, #[case] shown: &str, #[case] namespace: Option<&str>) {
        let location = Location::parse(path).unwrap();
        assert_eq!((location.to_string().as_str(), location.namespace.as_deref()), (shown, namespace));
        assert_eq!(location.path(), path);
    }

    #[rstest]
    fn discovery_names_no_object(#[values("/api/v1", "/apis/apps/v1", "/openapi/v2", "/version")] path: &str) {
        assert_eq!(Location::parse(path), None);
    }
}
