//! What the harness needs to know about a scenario's own Terraform text.

use hcl_edit::{
    expr::{Expression, ObjectKey},
    structure::{Block, Body, Structure},
};
use serde_json::{Map, Value};

use crate::json;

const MAX_BYTES: usize = 256 << 10;
/// The parser recurses once for each bracket and operator, and the size limit bounds those.
const PARSER_STACK: usize = 4 << 30;

/// The parts of the text that can be read without evaluating it.
#[derive(Debug, Default)]
pub struct HclFacts {
    /// Each top-level block: its type and labels, and its body with every computed value as `true`.
    blocks: Vec<(Vec<String>, Value)>,
}

impl HclFacts {
    pub fn parse(text: &str) -> Result<Self, String> {
        let header = |block: &Block| {
            std::iter::once(block.ident.as_str())
                .chain(block.labels.iter().map(|label| label.as_str()))
                .map(str::to_owned)
                .collect()
        };
        Self::read(text, |body| Self {
            blocks: body.blocks().map(|block| (header(block), literal_body(&block.body))).collect(),
        })
    }

    /// Parses within the limits, and lets `look` take what it needs from the tree.
    pub fn read<T: Send>(text: &str, look: impl FnOnce(&Body) -> T + Send) -> Result<T, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("is larger than the limit of {} KiB; move large texts to `files`", MAX_BYTES >> 10));
        }
        let nesting = text.bytes().scan(0_usize, |depth, byte| {
            *depth =
                if b"([{".contains(&byte) { *depth + 1 } else { depth.saturating_sub(b")]}".contains(&byte).into()) };
            Some(*depth)
        });
        if nesting.max() > Some(crate::yaml::MAX_DEPTH) {
            return Err(format!("nests deeper than the limit of {} levels", crate::yaml::MAX_DEPTH));
        }
        let parse = || {
            let body = hcl_edit::parser::parse_body(text).map_err(|error| {
                format!("is not valid HCL on its line {}: {}", error.location().line(), error.message())
            })?;
            Ok(look(&body))
        };
        std::thread::scope(|scope| {
            let stack = PARSER_STACK.min((text.len() << 15) + (8 << 20));
            let parser = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, parse);
            parser
                .map_err(|error| format!("cannot be parsed: {error}"))?
                .join()
                .unwrap_or(Err("is not valid HCL".into()))
        })
    }

    /// A block that the harness writes itself, and so would clash.
    pub(super) fn clash(&self) -> Option<&'static str> {
        self.blocks.iter().find_map(|(header, body)| match (header[0].as_str(), header.get(1).map(String::as_str)) {
            ("provider", _) if body["alias"].is_null() => {
                Some("configures the provider; move the block's body to `provider_config`")
            }
            ("variable", Some("namespace" | "kubeconfig")) => {
                Some("declares a variable that the harness declares; remove it")
            }
            ("terraform", _) if ["required_providers", "backend", "cloud"].iter().any(|key| !body[key].is_null()) => {
                Some("chooses providers or a backend, which the harness does; remove the `terraform` block")
            }
            _ => None,
        })
    }

    pub fn configures_a_provider(&self) -> bool {
        self.blocks.iter().any(|(header, _)| header[0] == "provider")
    }

    fn resources(&self) -> impl Iterator<Item = (&str, &Value)> {
        let resources = self.blocks.iter().filter(|(header, _)| header[0] == "resource");
        resources.filter_map(|(header, body)| Some((header.get(1)?.as_str(), body)))
    }

    /// The namespaces and the cluster-scoped objects that resources name outright, with `true` for a namespace that
    /// a resource lives in.
    pub fn fixed_names(&self) -> Vec<(String, bool)> {
        let named = |(_, body): (&str, &Value)| {
            let metadata =
                [&body["manifest"]["metadata"], &body["metadata"], body].into_iter().find(|map| map.is_object())?;
            let key = if metadata["namespace"].is_null() { "name" } else { "namespace" };
            metadata[key].as_str().map(|name| (name.to_owned(), key == "namespace"))
        };
        self.resources().filter_map(named).collect()
    }

    /// The values that Secrets are given outright.
    pub fn secrets(&self) -> Vec<Value> {
        let of_type = self.resources().filter(|(kind, _)| kind.contains("secret")).map(|(_, body)| body);
        let of_kind =
            self.blocks.iter().flat_map(|(_, body)| json::descendants(body)).filter(|map| map["kind"] == "Secret");
        of_type.chain(of_kind).cloned().collect()
    }
}

fn literal_body(body: &Body) -> Value {
    let entry = |structure: &Structure| match structure {
        Structure::Attribute(attribute) => (attribute.key.as_str().to_owned(), literal(&attribute.value)),
        Structure::Block(block) => (block.ident.as_str().to_owned(), literal_body(&block.body)),
    };
    body.iter().map(entry).collect::<Map<_, _>>().into()
}

fn literal(expression: &Expression) -> Value {
    match expression {
        Expression::String(text) => text.as_str().into(),
        Expression::Array(items) => items.iter().map(literal).collect(),
        Expression::Object(entries) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => name.as_str().to_owned(),
                ObjectKey::Expression(name) => name.as_str().unwrap_or_default().to_owned(),
            };
            entries.iter().map(|(name, value)| (key(name), literal(value.expr()))).collect()
        }
        // Such as base64encode("…") or yamlencode({…}).
        Expression::FuncCall(call) if call.args.len() == 1 => Value::Array(call.args.iter().map(literal).collect()),
        _ => true.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_literal_namespaces_and_cluster_scoped_names_are_fixed() {
        let text = r#"
            resource "kubernetes_cluster_role_v1" "a" {
              metadata { name = "reader" }
            }
            resource "kubernetes_manifest" "b" {
              manifest = { metadata = { name = "own", namespace = var.namespace } }
            }
            resource "helm_release" "c" {
              name      = "chart"
              namespace = "shared"
            }
        "#;
        assert_eq!(HclFacts::parse(text).unwrap().fixed_names(), [("reader".into(), false), ("shared".into(), true)]);
    }

    #[test]
    fn a_long_chain_of_operators_does_not_overflow_the_stack() {
        assert!(HclFacts::parse(&format!("a = {}", "!".repeat(20_000))).is_err());
    }
}
