//! What a Terraform text declares, as far as that can be read without evaluating it.

use std::{ops::Range, path::Path};

use serde_json::Value;
use tfconform_base::json;

use super::{
    Address,
    parse::within_size,
    syntax::{File, is_configuration},
};

#[derive(Debug, Default)]
pub struct Outline {
    blocks: Vec<Block>,
}

/// A top-level block.
#[derive(Debug, Default)]
struct Block {
    /// Its type and labels.
    header: Vec<String>,
    /// See [`super::syntax::Entry::spelled_out`].
    body: Value,
    /// The type and the place of each block directly inside it.
    inner: Vec<(String, Range<usize>)>,
}

/// A name that a resource spells out, and that other runs on the cluster could want too.
#[derive(Debug, Clone, PartialEq)]
pub enum FixedName {
    /// The resource's object lives in this namespace.
    InNamespace(String),
    /// The resource makes this namespace.
    Namespace(String),
    /// The resource names no namespace, and gives its object this name.
    Object(String),
}

impl Outline {
    /// For a text in a scenario. The error continues a sentence about the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        within_size(text)?;
        File::parse(Path::new(""), text.to_owned(), true).map(Self::of).map_err(|error| {
            match error.to_string().splitn(4, ':').collect::<Vec<_>>()[..] {
                ["", line, _, cause] => format!("is not valid HCL on its line {line}:{cause}"),
                _ => error.to_string().trim().to_owned(),
            }
        })
    }

    /// The outline of a file beside the configuration. It is empty unless the file is Terraform. A mistake in it is
    /// left for the engine to report.
    pub fn of_file(path: &str, text: &str) -> Self {
        let file = is_configuration(path).then(|| File::parse(Path::new(path), text.to_owned(), true).ok());
        file.flatten().map(Self::of).unwrap_or_default()
    }

    fn of(file: File) -> Self {
        let blocks = file.entries.iter().filter(|entry| entry.expression.is_none()).map(|block| {
            let inner = block.children.iter().filter(|child| child.expression.is_none() || file.is_json);
            Block {
                header: std::iter::once(&block.name).chain(&block.labels).cloned().collect(),
                body: block.spelled_out(),
                inner: inner.map(|child| (child.name.clone(), child.span.clone())).collect(),
            }
        });
        Self { blocks: blocks.collect() }
    }

    /// A block that the harness writes itself, with advice.
    pub fn clash(&self) -> Option<&'static str> {
        self.blocks.iter().find_map(|Block { header, body, .. }| {
            match (header[0].as_str(), header.get(1).map(String::as_str)) {
                ("provider", _) if body["alias"].is_null() => {
                    Some("configures the provider; move the block's body to `provider_config`")
                }
                ("variable", Some("namespace" | "kubeconfig")) => {
                    Some("declares a variable that the harness declares; remove it")
                }
                ("terraform", _)
                    if ["required_providers", "backend", "cloud"].iter().any(|key| !body[key].is_null()) =>
                {
                    Some("chooses providers or a backend, which the harness does; remove the `terraform` block")
                }
                _ => None,
            }
        })
    }

    /// The type and the labels of each top-level block.
    pub fn headers(&self) -> impl Iterator<Item = &[String]> {
        self.blocks.iter().map(|block| &block.header[..])
    }

    pub fn has(&self, block_type: &str) -> bool {
        self.of_type(block_type).next().is_some()
    }

    fn of_type<'a>(&'a self, block_type: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.header[0] == block_type)
    }

    /// Each resource's type, name and literal values.
    pub fn resources(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.of_type("resource")
            .filter_map(|block| Some((block.header.get(1)?.as_str(), block.header.get(2)?.as_str(), &block.body)))
    }

    /// The name that a resource gives its object outright, and the namespace if it does the same for that.
    pub fn object_name(&self, address: &str) -> Option<(&str, Option<&str>)> {
        let header = Address::parse(address).filter(Address::is_plain)?.header()?;
        let body = &self.blocks.iter().find(|block| block.header == header)?.body;
        Some((metadata(body)["name"].as_str()?, metadata(body)["namespace"].as_str()))
    }

    pub fn fixed_names(&self) -> impl Iterator<Item = FixedName> {
        self.resources().filter_map(|(resource_type, _, body)| {
            let text = |key| metadata(body)[key].as_str().filter(|text| !text.contains("${")).map(str::to_owned);
            let makes_namespace = match manifest(body) {
                Some(manifest) => manifest["kind"] == "Namespace",
                None => resource_type.split('_').any(|word| word == "namespace"),
            };
            match (metadata(body)["namespace"].is_null(), makes_namespace) {
                (false, _) => text("namespace").map(FixedName::InNamespace),
                (true, true) => text("name").map(FixedName::Namespace),
                (true, false) => text("name").map(FixedName::Object),
            }
        })
    }

    /// The Kubernetes objects that are written out, whole or in part.
    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.blocks.iter().flat_map(|block| json::descendants(&block.body)).filter(|map| map["kind"].is_string())
    }

    /// The literal values of sensitive variables and outputs, and the arguments of `sensitive()`.
    pub fn sensitive_values(&self) -> impl Iterator<Item = &Value> {
        let marked = self.blocks.iter().filter(|block| block.body["sensitive"] == true);
        let calls = self.blocks.iter().flat_map(|block| json::descendants(&block.body)).map(|map| &map["sensitive()"]);
        marked.flat_map(|block| [&block.body["default"], &block.body["value"]]).chain(calls)
    }

    /// The type of the block directly inside a top-level block that holds this byte, such as `lifecycle`.
    pub fn inner_block_at(&self, byte: usize) -> Option<&str> {
        let mut inner = self.blocks.iter().flat_map(|block| &block.inner);
        inner.find(|(_, bytes)| bytes.contains(&byte)).map(|(kind, _)| kind.as_str())
    }
}

/// The whole Kubernetes object that a resource is given, as a map or inside a call such as `yamlencode`.
fn manifest(body: &Value) -> Option<&Value> {
    let mut candidates = json::children(body).flat_map(|value| std::iter::once(value).chain(json::children(value)));
    candidates.find(|map| !map["apiVersion"].is_null() && map["metadata"].is_object())
}

/// Where a resource names its object.
fn metadata(body: &Value) -> &Value {
    let candidates = [&manifest(body).unwrap_or(body)["metadata"], &body["metadata"][0]];
    candidates.into_iter().find(|map| map.is_object()).unwrap_or(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_literal_names_are_fixed_and_only_a_namespace_makes_one() {
        let text = r#"
            resource "kubernetes_cluster_role_v1" "a" {
              metadata { name = "reader" }
            }
            resource "kubernetes_namespace" "team" {
              metadata { name = "team" }
            }
            resource "kubernetes_manifest" "b" {
              manifest = { apiVersion = "v1", metadata = { name = "own", namespace = var.namespace } }
            }
            resource "kubectl_manifest" "c" {
              yaml_body = yamlencode({ apiVersion = "v1", metadata = { name = "c", namespace = "shared" } })
            }
        "#;
        let expected = [
            FixedName::Object("reader".into()),
            FixedName::Namespace("team".into()),
            FixedName::InNamespace("shared".into()),
        ];
        assert_eq!(Vec::from_iter(Outline::parse(text).unwrap().fixed_names()), expected);
    }

    #[test]
    fn json_is_read_as_hcl_is() {
        let text = r#"{"resource": {"helm_release": {"a": {"name": "a", "namespace": "shared"}}}}"#;
        let names = Vec::from_iter(Outline::of_file("x.tf.json", text).fixed_names());
        assert_eq!(names, [FixedName::InNamespace("shared".into())]);
    }

    #[test]
    fn no_size_of_file_hides_what_it_declares() {
        let text = format!("# {}\nresource \"t\" \"a\" {{}}\n", "(".repeat(300_000));
        assert_eq!(Outline::of_file("large.tf", &text).resources().count(), 1);
    }
}
