//! What a Terraform text declares, as far as that can be read without evaluating it.

use std::ops::Range;

use hcl_edit::{
    Span,
    expr::Expression,
    structure::{self, Body, Structure},
};
use serde_json::{Map, Value, json};
use tfconform_base::json;

use super::parse::{key_name, read};

#[derive(Debug, Default)]
pub struct Outline {
    blocks: Vec<Block>,
}

/// A top-level block.
#[derive(Debug, Default)]
struct Block {
    /// Its type and labels.
    header: Vec<String>,
    /// A value that is computed stands as `true`. A call with one argument stands as `{"name()": argument}`.
    body: Value,
    bytes: Range<usize>,
    /// The type and the place of each block directly inside it.
    inner: Vec<(String, Range<usize>)>,
    ignore_changes: Vec<String>,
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
    pub fn parse(text: &str) -> Result<Self, String> {
        read(text, |body| Self { blocks: body.blocks().map(Block::of).collect() })
    }

    /// The outline of a file beside the configuration. It is empty unless the file is Terraform. A mistake in it is
    /// left for the engine to report.
    pub fn of_file(path: &str, text: &str) -> Self {
        if path.ends_with(".tf") || path.ends_with(".tofu") {
            return Self::parse(text).unwrap_or_default();
        }
        let is_json = path.ends_with(".tf.json") || path.ends_with(".tofu.json");
        let document: Value = if is_json { serde_json::from_str(text).unwrap_or_default() } else { Value::Null };
        let mut blocks = Vec::new();
        for (kind, labels) in [("resource", 2), ("data", 2), ("variable", 1), ("output", 1), ("provider", 1)] {
            json_blocks(vec![kind.to_owned()], &document[kind], labels, &mut blocks);
        }
        Self { blocks }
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

    /// The entries of a resource's `ignore_changes`, as they are written.
    pub fn ignore_changes(&self, resource_type: &str, name: &str) -> &[String] {
        let block = self.of_type("resource").find(|block| block.header[1..] == [resource_type, name]);
        block.map_or(&[], |block| &block.ignore_changes)
    }

    /// The name that a resource gives its object outright, and the namespace if it does the same for that.
    pub fn object_name(&self, resource_type: &str, name: &str) -> Option<(&str, Option<&str>)> {
        let (.., body) = self.resources().find(|found| (found.0, found.1) == (resource_type, name))?;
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

    /// The same text without its import blocks and provisioners. `None` if one of those cannot be taken out.
    pub fn without_side_effects(&self, text: &str) -> Option<String> {
        let provisioners = self.blocks.iter().flat_map(|block| &block.inner).filter(|(kind, _)| kind == "provisioner");
        let mut kept = text.as_bytes().to_vec();
        for bytes in provisioners.map(|(_, bytes)| bytes).chain(self.of_type("import").map(|block| &block.bytes)) {
            kept.get_mut(bytes.clone()).filter(|bytes| !bytes.is_empty())?.fill(b' ');
        }
        String::from_utf8(kept).ok()
    }
}

impl Block {
    fn of(block: &structure::Block) -> Self {
        let labels = block.labels.iter().map(|label| label.as_str());
        let ignored =
            block.body.get_blocks("lifecycle").filter_map(|lifecycle| lifecycle.body.get_attribute("ignore_changes"));
        let entries = ignored.flat_map(|attribute| match &attribute.value {
            Expression::Array(list) => list.iter().collect(),
            all => vec![all],
        });
        let bare = |entry: &Expression| {
            let mut entry = entry.clone();
            hcl_edit::Decorate::decor_mut(&mut entry).clear();
            entry.to_string()
        };
        Self {
            header: std::iter::once(block.ident.as_str()).chain(labels).map(str::to_owned).collect(),
            body: literal_body(&block.body),
            bytes: block.span().unwrap_or_default(),
            inner: (block.body.blocks())
                .map(|inner| (inner.ident.as_str().to_owned(), inner.span().unwrap_or_default()))
                .collect(),
            ignore_changes: entries.map(bare).collect(),
        }
    }
}

/// In JSON, each label of a block is one more level of maps.
fn json_blocks(header: Vec<String>, value: &Value, labels: usize, found: &mut Vec<Block>) {
    match value {
        Value::Array(list) => list.iter().for_each(|item| json_blocks(header.clone(), item, labels, found)),
        Value::Object(map) if labels > 0 => {
            for (label, value) in map {
                json_blocks([&header[..], std::slice::from_ref(label)].concat(), value, labels - 1, found);
            }
        }
        Value::Object(map) => found.push(Block {
            header,
            body: value.clone(),
            bytes: 0..0,
            inner: map.keys().map(|key| (key.clone(), 0..0)).collect(),
            ignore_changes: (json::descendants(&value["lifecycle"]["ignore_changes"]))
                .filter_map(|entry| entry.as_str().map(str::to_owned))
                .collect(),
        }),
        _ => {}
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

fn literal_body(body: &Body) -> Value {
    let mut map = Map::new();
    for structure in body {
        match structure {
            Structure::Attribute(attribute) => {
                drop(map.insert(attribute.key.as_str().into(), literal(&attribute.value)))
            }
            Structure::Block(block) => {
                let (name, body) = (block.ident.as_str(), literal_body(&block.body));
                match map.get_mut(name) {
                    Some(Value::Array(earlier)) => earlier.push(body),
                    Some(earlier) => *earlier = json!([earlier.take(), body]),
                    None => drop(map.insert(name.into(), body)),
                }
            }
        }
    }
    map.into()
}

fn literal(expression: &Expression) -> Value {
    match expression {
        Expression::String(text) => text.as_str().into(),
        Expression::Bool(truth) => (**truth).into(),
        Expression::Number(number) => number.value().to_string().parse().unwrap_or_default(),
        Expression::HeredocTemplate(heredoc) => heredoc.template.to_string().into(),
        Expression::Array(items) => items.iter().map(literal).collect(),
        Expression::Object(entries) => {
            entries.iter().map(|(key, value)| (key_name(key), literal(value.expr()))).collect()
        }
        Expression::FuncCall(call) if call.args.len() == 1 => {
            call.args.iter().map(|argument| (format!("{}()", call.name.name.as_str()), literal(argument))).collect()
        }
        _ => true.into(),
    }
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
    fn provisioners_and_imports_can_be_taken_out() {
        let text =
            "import {\n to = t.a\n}\nresource \"t\" \"a\" {\n provisioner \"local-exec\" { command = \"é\" }\n}\n";
        let rest = Outline::parse(text).unwrap().without_side_effects(text).unwrap();
        assert_eq!(Vec::from_iter(rest.split_whitespace()), ["resource", "\"t\"", "\"a\"", "{", "}"]);
    }
}
