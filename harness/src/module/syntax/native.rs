//! The outline of a file in the native syntax.

use std::path::Path;

use hcl_edit::{
    Span,
    expr::{Expression, ObjectKey},
    parser,
    structure::{Body, Structure},
    template::Element,
    visit::Visit,
};
use serde_json::Value;

use super::{Entry, references::Found};
use crate::error::{Error, Result};

pub fn parse(path: &Path, text: &str) -> Result<(Vec<Entry>, Found)> {
    let body = parser::parse_body(text).map_err(|error| {
        let at = error.location();
        Error::Usage(format!("{}:{}:{}: {}", path.display(), at.line(), at.column(), error.message()))
    })?;
    let mut found = Found::default();
    found.visit_body(&body);
    Ok((entries(&body, text), found))
}

/// The value of an expression that needs no evaluation, such as `{a = [1]}`.
pub fn literal(text: &str) -> Option<Value> {
    let (text, mut is_literal) = (text.trim(), true);
    let value = value(&parser::parse_expr(text).ok()?, text, &mut is_literal);
    is_literal.then_some(value)
}

fn entries(body: &Body, text: &str) -> Vec<Entry> {
    let entry = |structure: &Structure| {
        let span = structure.span().expect("a parsed structure has a span");
        match structure {
            Structure::Attribute(attribute) => {
                let mut is_literal = true;
                let value = value(&attribute.value, text, &mut is_literal);
                let (name, expression) = (attribute.key.as_str().to_owned(), attribute.value.span());
                Entry { name, span, expression, value, is_literal, ..Entry::default() }
            }
            Structure::Block(block) => Entry {
                name: block.ident.as_str().to_owned(),
                labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                span,
                children: entries(&block.body, text),
                ..Entry::default()
            },
        }
    };
    body.iter().map(entry).collect()
}

/// A part that is not a literal becomes its own source text, and clears `is_literal`.
fn value(expression: &Expression, text: &str, is_literal: &mut bool) -> Value {
    let known = match expression {
        Expression::Null(_) => Some(Value::Null),
        Expression::Bool(value) => Some((*value.value()).into()),
        Expression::Number(number) => number.value().to_string().parse().ok(),
        Expression::String(string) => Some(string.value().as_str().into()),
        Expression::Parenthesis(inner) => Some(value(inner.inner(), text, is_literal)),
        Expression::HeredocTemplate(heredoc) => {
            let pieces = heredoc.template.iter().map(|element| match element {
                Element::Literal(piece) => Some(piece.value().as_str()),
                _ => None,
            });
            pieces.collect::<Option<String>>().map(Value::from)
        }
        Expression::Array(items) => Some(items.iter().map(|item| value(item, text, is_literal)).collect()),
        Expression::Object(items) => {
            let pairs = items.iter().map(|(key, item)| {
                let key = match key {
                    ObjectKey::Ident(name) => name.as_str().into(),
                    ObjectKey::Expression(key) => value(key, text, is_literal),
                };
                (key.as_str().map_or_else(|| key.to_string(), str::to_owned), value(item.expr(), text, is_literal))
            });
            Some(pairs.collect())
        }
        _ => None,
    };
    known.unwrap_or_else(|| {
        *is_literal = false;
        expression.span().map_or("", |span| &text[span]).into()
    })
}
