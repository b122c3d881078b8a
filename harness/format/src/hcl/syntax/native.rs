//! The outline of a file in the native syntax.

use std::{ops::Range, path::Path};

use hcl_edit::{
    Span,
    expr::{Expression, ObjectKey},
    parser,
    structure::{Body, Structure},
    template::Element,
    visit::Visit,
};
use serde_json::Value;
use tfconform_base::{Error, Result};

use super::{
    Entry,
    pieces::{JOIN, Pieces},
    references::Found,
};

/// How many entries of one map the parser gets at a time.
const PIECE: usize = 64;
/// In the parser's message for a map that repeats a key. An engine accepts that, and takes the last value.
const REPEATED_KEY: &str = "unique object key";

pub fn parse(path: &Path, text: &str) -> Result<(Vec<Entry>, Found)> {
    parse_in_pieces(path, text, PIECE)
}

fn parse_in_pieces(path: &Path, text: &str, size: usize) -> Result<(Vec<Entry>, Found)> {
    let source = Source { text, pieces: Pieces::cut(text, size) };
    let body = match parser::parse_body(&source.pieces.text) {
        Ok(body) => body,
        Err(error) if size > 1 && error.message().contains(REPEATED_KEY) => return parse_in_pieces(path, text, 1),
        Err(error) => {
            let before = &text[..text.floor_char_boundary(source.pieces.original(error.location().offset()))];
            let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|c| *c != '\n').count());
            return Err(Error::Usage(format!("{}:{line}:{}: {}", path.display(), column + 1, error.message())));
        }
    };
    let mut found = Found::default();
    found.visit_body(&body);
    found.move_offsets(|offset| source.pieces.original(offset));
    Ok((entries(&body, &source), found))
}

/// The value of an expression that needs no evaluation, such as `{a = [1]}`.
pub fn literal(text: &str) -> Option<Value> {
    let file = super::File::parse(Path::new(""), format!("value = {}\n", text.trim()), false).ok()?;
    let [only] = <[Entry; 1]>::try_from(file.entries).ok()?;
    only.is_literal.then_some(only.value)
}

/// The user's text, and the one that was parsed.
struct Source<'a> {
    text: &'a str,
    pieces: Pieces,
}

impl Source<'_> {
    fn span(&self, parsed: &impl Span) -> Option<Range<usize>> {
        parsed.span().map(|span| self.pieces.original(span.start)..self.pieces.original(span.end))
    }
}

fn entries(body: &Body, source: &Source<'_>) -> Vec<Entry> {
    let entry = |structure: &Structure| {
        let span = source.span(structure).expect("a parsed structure has a span");
        match structure {
            Structure::Attribute(attribute) => {
                let mut is_literal = true;
                let value = value(&attribute.value, &mut |computed| {
                    is_literal = false;
                    source.span(computed).map_or("", |span| &source.text[span]).into()
                });
                let parts = (!is_literal).then(|| spelled_out(&attribute.value));
                let (name, expression) = (attribute.key.as_str().to_owned(), source.span(&attribute.value));
                Entry { name, span, expression, value, is_literal, parts, ..Entry::default() }
            }
            Structure::Block(block) => Entry {
                name: block.ident.as_str().to_owned(),
                labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                span,
                children: entries(&block.body, source),
                ..Entry::default()
            },
        }
    };
    body.iter().map(entry).collect()
}

fn spelled_out(expression: &Expression) -> Value {
    value(expression, &mut |computed| match computed {
        Expression::HeredocTemplate(heredoc) => {
            let pieces = heredoc.template.iter().map(|element| match element {
                Element::Literal(piece) => piece.value().as_str(),
                _ => "${}",
            });
            pieces.collect::<String>().into()
        }
        Expression::FuncCall(call) if call.args.len() == 1 => {
            call.args.iter().map(|argument| (format!("{}()", call.name.name.as_str()), spelled_out(argument))).collect()
        }
        _ => true.into(),
    })
}

/// `computed` gives what stands for a part that is not a literal.
fn value(expression: &Expression, computed: &mut dyn FnMut(&Expression) -> Value) -> Value {
    let known = match expression {
        Expression::Null(_) => Some(Value::Null),
        Expression::Bool(value) => Some((*value.value()).into()),
        Expression::Number(number) => number.value().to_string().parse().ok(),
        Expression::String(string) => Some(string.value().as_str().into()),
        Expression::Parenthesis(inner) => Some(value(inner.inner(), computed)),
        Expression::HeredocTemplate(heredoc) => {
            let pieces = heredoc.template.iter().map(|element| match element {
                Element::Literal(piece) => Some(piece.value().as_str()),
                _ => None,
            });
            pieces.collect::<Option<String>>().map(Value::from)
        }
        Expression::Array(items) => Some(items.iter().map(|item| value(item, computed)).collect()),
        Expression::Object(items) => {
            let pairs = items.iter().map(|(key, item)| {
                let key = match key {
                    ObjectKey::Ident(name) => name.as_str().into(),
                    ObjectKey::Expression(key) => value(key, computed),
                };
                (key.as_str().map_or_else(|| key.to_string(), str::to_owned), value(item.expr(), computed))
            });
            Some(pairs.collect())
        }
        Expression::FuncCall(call) if call.name.name.as_str() == JOIN => {
            let pieces = call.args.iter().filter_map(|piece| match value(piece, computed) {
                Value::Object(entries) => Some(entries),
                _ => None,
            });
            Some(pieces.flatten().collect())
        }
        _ => None,
    };
    known.unwrap_or_else(|| computed(expression))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outline(text: &str, size: usize) -> String {
        format!(
            "{:?}",
            parse_in_pieces(Path::new("a.tf"), text, size).unwrap_or_else(|error| panic!("{error}\n{text}"))
        )
    }

    fn expression(random: &mut fastrand::Rng, depth: u8) -> String {
        let mut inner = || expression(random, depth - 1);
        let [a, b, c] =
            if depth == 0 { ["1", "var.a", r#""é,{\"$${""#].map(String::from) } else { [(); 3].map(|()| inner()) };
        let forms = [
            a.clone(),
            format!("{{ a = {a}, b : {b}, (c.d) = {c} }}"),
            format!("{{\n  a = {a} # }}, \"\n\n  /* {{, */ \"b\" = {b},\r\n  c = {c} // (\n}}"),
            format!("{{ # one\n for k, v in ({a}) :\n k => {b}\n}}"),
            format!("[{a},\n{b}]"),
            format!("f({a}, {b}).c"),
            format!("\"a, ${{{a}}} %{{if true}}{{,}}%{{endif}}\""),
            format!("{{\n a = <<-E{depth}\n  {{ \", # ${{{a}}}\n  E{depth}\n b = {b}\n}}"),
        ];
        forms[random.usize(..forms.len())].clone()
    }

    #[test]
    fn a_text_in_pieces_reads_as_the_whole_text_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let text = format!("a \"b\" {{\n c {{ d = 1 }}\n e = {}\n f = g.h\n}}\n", expression(&mut random, 2));
            assert_eq!(outline(&text, random.usize(1..3)), outline(&text, usize::MAX), "{text}");
        }
    }

    #[test]
    fn the_parser_never_gets_a_large_map() {
        let entries: String = (0..1000).map(|number| format!("k{number} = {number}\n")).collect();
        let text = format!("{{\n{entries}}}");
        let cut = Pieces::cut(&format!("a = {text}"), PIECE).text;
        assert!(cut.split('{').all(|piece| piece.matches('=').count() <= PIECE));
        assert_eq!(literal(&text).unwrap()["k999"], 999);
        let error = parse(Path::new("a.tf"), &format!("a = {{\n{entries}  é = = 1\n}}")).unwrap_err();
        assert!(error.to_string().starts_with("a.tf:1002:"), "{error}");
    }

    #[test]
    fn a_repeated_key_takes_its_last_value() {
        assert_eq!(literal("{a = 1, b = 2, a = 3}"), Some(json!({"a": 3, "b": 2})));
    }
}
