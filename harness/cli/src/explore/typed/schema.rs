//! A resource type's schema, with blocks and nested attributes in one form.

use std::collections::BTreeMap;

use serde_json::Value;
use tfconform_format::hcl::{Shape, Shapes};

use crate::explore::seeds::DATA;

/// The names that lead from a resource to one of its attributes or blocks.
pub type Names = Vec<String>;

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// An attribute, with its type as the engine prints it.
    Plain(Value),
    Block,
    /// An attribute that has attributes of its own.
    Nested,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub form: Form,
    pub required: bool,
    pub settable: bool,
    pub sensitive: bool,
    pub write_only: bool,
    computed: bool,
    /// For a block or a nested attribute: whether its value is a list of items, and not one item.
    pub repeats: bool,
    pub children: BTreeMap<String, Node>,
}

/// Each resource type by its name, and each data source by its name after [`DATA`].
pub fn resource_types(shapes: &Shapes) -> BTreeMap<String, Node> {
    let resources = shapes.resources().map(|(name, shape)| (name.clone(), shape));
    let all = resources.chain(shapes.data_sources().map(|(name, shape)| (format!("{DATA}{name}"), shape)));
    all.map(|(name, shape)| (name, Node::group(Form::Block, shape, true, false))).collect()
}

impl Node {
    fn group(form: Form, shape: &Shape, required: bool, repeats: bool) -> Self {
        let is_list = |mode: &str| matches!(mode, "list" | "set");
        let attributes = shape.attributes.iter().map(|(name, attribute)| {
            let (required, settable) = (attribute.required, attribute.required || attribute.optional);
            let node = match &attribute.nested_type {
                Some(inner) => Self::group(Form::Nested, inner, required, is_list(&inner.nesting_mode)),
                None => Self::new(Form::Plain(attribute.value_type.clone()), required),
            };
            let (write_only, computed) = (attribute.write_only, attribute.computed);
            let sensitive = attribute.sensitive || write_only;
            (name.clone(), Self { settable: settable && name != "id", sensitive, write_only, computed, ..node })
        });
        let blocks = shape.block_types.iter().map(|(name, block)| {
            let repeats = is_list(&block.nesting_mode) && block.max_items != 1;
            (name.clone(), Self::group(Form::Block, &block.block, block.min_items > 0, repeats))
        });
        Self { repeats, children: attributes.chain(blocks).collect(), ..Self::new(form, required) }
    }

    fn new(form: Form, required: bool) -> Self {
        let (sensitive, write_only, computed, repeats, children) = Default::default();
        Self { form, required, settable: true, sensitive, write_only, computed, repeats, children }
    }

    pub fn is_group(&self) -> bool {
        !matches!(self.form, Form::Plain(_))
    }

    pub fn settable_children(&self) -> impl Iterator<Item = (&String, &Self)> {
        self.children.iter().filter(|(_, child)| child.settable)
    }

    pub fn at(&self, names: &[String]) -> Option<&Self> {
        names.iter().try_fold(self, |node, name| node.children.get(name))
    }

    /// Whether `other` has this place too, with the same syntax all the way to it.
    pub fn is_written_as(&self, other: &Self, names: &[String]) -> bool {
        let ways = (1..=names.len()).map(|depth| &names[..depth]);
        ways.map(|way| [self, other].map(|root| root.at(way).map(|node| &node.form))).all(|[own, other]| own == other)
    }

    /// How many attributes can be set in it, at any depth.
    pub fn size(&self) -> usize {
        if self.is_group() { self.settable_children().map(|(_, child)| child.size()).sum() } else { 1 }
    }

    /// The names of all that can be set in it. Two blocks with the same outline take the same configurations.
    pub fn outline(&self) -> String {
        self.settable_children().map(|(name, child)| format!("{name}({})", child.outline())).collect()
    }
}

/// `names` and one more.
pub fn child_of(names: &[String], name: &str) -> Names {
    [names, &[name.to_owned()]].concat()
}
