//! A provider's schema: which names are blocks, which attributes are sensitive, and what can be set.

use std::collections::HashMap;

use hcl_edit::{
    Decorate, Ident,
    expr::Expression,
    structure::{Attribute, Block, Body, Structure},
};
use serde::Deserialize;
use serde_json::Value;
use tfconform_base::json;

use super::parse::{key_name, read};

/// An edit wraps a value in a call of this name until the schema says whether it is a block.
pub(super) const UNSHAPED: &str = "tfconform_block_or_map";

/// The output of `providers schema -json`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Shapes {
    provider_schemas: HashMap<String, Provider>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Provider {
    resource_schemas: HashMap<String, BlockType>,
    data_source_schemas: HashMap<String, BlockType>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct BlockType {
    pub block: Shape,
    pub nesting_mode: String,
    pub min_items: u64,
    pub max_items: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Shape {
    pub attributes: HashMap<String, AttributeType>,
    pub block_types: HashMap<String, BlockType>,
    /// Only a nested attribute has one here.
    pub nesting_mode: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct AttributeType {
    pub sensitive: bool,
    pub write_only: bool,
    pub nested_type: Option<Shape>,
    #[serde(rename = "type")]
    pub value_type: Value,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
}

/// Whether an edit has left something in the text that only [`Shapes::apply`] can settle.
pub fn needs_shapes(text: &str) -> bool {
    text.contains(UNSHAPED)
}

impl Shapes {
    fn of(&self, block_type: &str, name: &str) -> Option<&Shape> {
        self.provider_schemas.values().find_map(|provider| {
            let types = if block_type == "data" { &provider.data_source_schemas } else { &provider.resource_schemas };
            Some(&types.get(name)?.block)
        })
    }

    /// Each resource type, by name.
    pub fn resources(&self) -> impl Iterator<Item = (&String, &Shape)> {
        let types = self.provider_schemas.values().flat_map(|provider| &provider.resource_schemas);
        types.map(|(name, resource)| (name, &resource.block))
    }

    /// Each data source, by name.
    pub fn data_sources(&self) -> impl Iterator<Item = (&String, &Shape)> {
        let types = self.provider_schemas.values().flat_map(|provider| &provider.data_source_schemas);
        types.map(|(name, source)| (name, &source.block))
    }

    /// Makes each value that an edit marked a block or an attribute.
    pub fn apply(&self, text: &str) -> Result<String, String> {
        read(text, |mut body| {
            for block in body.blocks_mut() {
                let shape = block.labels.first().and_then(|label| self.of(block.ident.as_str(), label.as_str()));
                settle(&mut block.body, shape);
            }
            body.to_string()
        })
    }

    /// The names of a resource type's attributes that are write-only, or that hold such an attribute.
    pub fn write_only(&self, resource_type: &str) -> Vec<String> {
        let attributes = self.of("resource", resource_type).into_iter().flat_map(|shape| &shape.attributes);
        let holds_one = |shape: &Shape| shape.attributes.values().any(|attribute| attribute.write_only);
        let own = attributes.filter(|(_, it)| it.write_only || it.nested_type.as_ref().is_some_and(holds_one));
        own.map(|(name, _)| name.clone()).collect()
    }

    /// The literal values that a resource gives to sensitive attributes.
    pub fn sensitive_values<'a>(&self, resource_type: &str, values: &'a Value) -> Vec<&'a Value> {
        self.of("resource", resource_type).map(|shape| shape.sensitive_values(values)).unwrap_or_default()
    }
}

impl Shape {
    fn sensitive_values<'a>(&self, values: &'a Value) -> Vec<&'a Value> {
        let Some(map) = values.as_object() else {
            return json::items(values).iter().flat_map(|item| self.sensitive_values(item)).collect();
        };
        let under = |(name, value): (&String, &'a Value)| match (self.attributes.get(name), self.block_types.get(name))
        {
            (Some(AttributeType { sensitive: true, .. } | AttributeType { write_only: true, .. }), _) => vec![value],
            (Some(AttributeType { nested_type: Some(inner), .. }), _) | (_, Some(BlockType { block: inner, .. })) => {
                inner.sensitive_values(value)
            }
            _ => Vec::new(),
        };
        map.iter().flat_map(under).collect()
    }
}

fn settle(body: &mut Body, shape: Option<&Shape>) {
    for structure in std::mem::take(body) {
        match structure {
            Structure::Attribute(Attribute { key, value: Expression::FuncCall(mut call), .. })
                if call.name.name.as_str() == UNSHAPED =>
            {
                call.args.pop().into_iter().for_each(|value| push(body, key.value().clone(), value, shape));
            }
            Structure::Block(mut block) => {
                settle(&mut block.body, inner(shape, block.ident.as_str()));
                body.push(block);
            }
            attribute => body.push(attribute),
        }
    }
}

fn inner<'a>(shape: Option<&'a Shape>, name: &str) -> Option<&'a Shape> {
    Some(&shape?.block_types.get(name)?.block)
}

fn push(body: &mut Body, name: Ident, mut value: Expression, shape: Option<&Shape>) {
    // The engine's own block is in no provider's schema.
    let is_block = inner(shape, &name).is_some() || name.as_str() == "lifecycle";
    match value {
        Expression::Array(list) if is_block => list.into_iter().for_each(|item| push(body, name.clone(), item, shape)),
        Expression::Object(entries) if is_block => {
            let mut block = Block::new(name.clone());
            for (key, value) in entries {
                // The engine reports a name that is none, as it would any other that the schema lacks.
                push(&mut block.body, Ident::new_sanitized(key_name(&key)), value.into_expr(), inner(shape, &name));
            }
            body.push(block);
        }
        _ => {
            value.decor_mut().clear();
            body.push(Attribute::new(name, value));
        }
    }
}
