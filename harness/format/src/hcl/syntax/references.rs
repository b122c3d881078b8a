//! What expressions refer to.

use hcl_edit::{
    Decorated, Span, Spanned,
    expr::{Expression, FuncCall, Traversal, TraversalOperator},
    visit::{self, Visit},
};

/// A name and what follows it, as in `data.aws_vpc.main[0].id`. A call of `provider::aws::arn_parse` is the three
/// names `provider`, `aws` and `arn_parse`.
#[derive(Debug, Clone)]
pub struct Reference {
    pub start: usize,
    /// Each step, and the offset at which it ends.
    pub steps: Vec<(Step, usize)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Name(String),
    /// `["key"]`
    Key(String),
    /// Any other index, or a splat.
    Index,
}

impl Reference {
    pub fn name(&self, position: usize) -> Option<&str> {
        match self.steps.get(position) {
            Some((Step::Name(name), _)) => Some(name),
            _ => None,
        }
    }

    /// The thing that it starts with, such as `local.a` or `data.aws_vpc.main`, and how many steps that takes.
    pub fn subject(&self) -> Option<(String, usize)> {
        let length = if matches!(self.name(0)?, "data" | "ephemeral") { 3 } else { 2 };
        let names: Option<Vec<&str>> = (0..length).map(|position| self.name(position)).collect();
        Some((names?.join("."), length))
    }
}

#[derive(Debug, Default)]
pub struct Found {
    pub references: Vec<Reference>,
    pub strings: Vec<String>,
}

impl Found {
    /// For a text that was parsed in another form than the file has.
    pub fn move_offsets(&mut self, in_file: impl Fn(usize) -> usize) {
        for reference in &mut self.references {
            reference.start = in_file(reference.start);
            reference.steps.iter_mut().for_each(|(_, end)| *end = in_file(*end));
        }
    }
}

impl Visit for Found {
    fn visit_traversal(&mut self, node: &Traversal) {
        if let (Expression::Variable(root), Some(span)) = (&node.expr, node.expr.span()) {
            let rest = node.operators.iter().map(|operator| {
                let step = match operator.value() {
                    TraversalOperator::GetAttr(name) => Step::Name(name.as_str().to_owned()),
                    TraversalOperator::Index(Expression::String(key)) => Step::Key(key.value().clone()),
                    _ => Step::Index,
                };
                (step, operator.span().map_or(span.end, |span| span.end))
            });
            let steps = [(Step::Name(root.as_str().to_owned()), span.end)].into_iter().chain(rest).collect();
            self.references.push(Reference { start: span.start, steps });
        }
        visit::visit_traversal(self, node);
    }

    fn visit_func_call(&mut self, node: &FuncCall) {
        if let Some(span) = node.name.namespace.first().and_then(Span::span) {
            let names = node.name.namespace.iter().chain([&node.name.name]);
            let steps = names.map(|name| (Step::Name(name.as_str().to_owned()), span.end)).collect();
            self.references.push(Reference { start: span.start, steps });
        }
        visit::visit_func_call(self, node);
    }

    fn visit_string(&mut self, node: &Decorated<String>) {
        self.strings.push(node.value().clone());
    }

    fn visit_literal(&mut self, node: &Spanned<String>) {
        self.strings.push(node.value().clone());
    }
}
