//! From the parser's events to trees: anchors, merge keys, duplicate keys and the limits.

use std::collections::HashMap;

use indexmap::IndexMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::node::{Kind, Node, Position, Problem};

pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_DEPTH: usize = 100;
pub const MAX_VALUES: usize = 500_000;

/// The documents of a file, without the empty ones.
pub fn documents(text: &str) -> Result<Vec<Node>, Problem> {
    let text = &super::surrogates::to_yaml_escapes(text).map_err(|error| syntax_error(text, &error))?;
    let mut builder =
        Builder { text, parser: Parser::new_from_str(text), anchors: HashMap::new(), values: 0, bytes: 0 };
    let mut documents = Vec::new();
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, at) => match builder.node(event, at, 0)? {
                Node { kind: Kind::Plain(text), .. } if super::scalar::is_null(&text) => {}
                node => documents.push(node),
            },
        }
    }
}

struct Builder<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    values: usize,
    bytes: usize,
}

fn position(marker: &Marker) -> Position {
    Position(marker.line(), marker.col() + 1)
}

fn syntax_error(text: &str, error: &ScanError) -> Problem {
    let at = position(error.marker());
    pasted_from_the_web(text, at).unwrap_or_else(|| Problem::new(at, format!("not valid YAML: {}", error.info())))
}

/// A no-break space or a Markdown fence on the line of a syntax error, or on the line before it.
fn pasted_from_the_web(text: &str, error: Position) -> Option<Problem> {
    let mut lines = text.lines().zip(1..).take(error.0).skip(error.0.saturating_sub(2));
    lines.find_map(|(line, number)| {
        let is_in_indent =
            |at: &usize| line[..*at].trim_end_matches(' ').ends_with([':', '-']) || line[..*at].trim().is_empty();
        let (at, cause) = match line.find('\u{a0}').filter(is_in_indent) {
            Some(at) => (at, "this is a no-break space; type an ordinary one"),
            None => (line.starts_with("```").then_some(0)?, "this is a Markdown fence; remove the line"),
        };
        Some(Problem::new(Position(number, line[..at].chars().count() + 1), format!("not valid YAML: {cause}")))
    })
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Position), Problem> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, position(&span.start))),
            Some(Err(error)) => Err(syntax_error(self.text, &error)),
            None => Err(Problem::new(Position(1, 1), "not valid YAML: the file ends too early")),
        }
    }

    /// Counts one value against the limits.
    fn count(&mut self, bytes: usize, depth: usize, at: Position) -> Result<(), Problem> {
        self.values += 1;
        self.bytes += bytes;
        let passed = match () {
            () if depth > MAX_DEPTH => format!("nests deeper than the limit of {MAX_DEPTH} levels"),
            () if self.values > MAX_VALUES => format!("holds more than the limit of {MAX_VALUES} values"),
            () if self.bytes > MAX_BYTES => format!("holds more than the limit of {} MiB of text", MAX_BYTES >> 20),
            () => return Ok(()),
        };
        Err(Problem::new(at, format!("with its aliases expanded, the file {passed}; make it smaller")))
    }

    fn count_copy(&mut self, node: &Node, depth: usize, at: Position) -> Result<(), Problem> {
        match &node.kind {
            Kind::Plain(text) | Kind::Text(text) => self.count(text.len(), depth, at),
            Kind::List(list) => {
                self.count(0, depth, at)?;
                list.iter().try_for_each(|item| self.count_copy(item, depth + 1, at))
            }
            Kind::Map(map) => {
                self.count(map.keys().map(String::len).sum(), depth, at)?;
                map.values().try_for_each(|value| self.count_copy(value, depth + 1, at))
            }
        }
    }

    fn node(&mut self, event: Event<'a>, at: Position, depth: usize) -> Result<Node, Problem> {
        self.count(if let Event::Scalar(text, ..) = &event { text.len() } else { 0 }, depth, at)?;
        let (kind, anchor) = match event {
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).cloned();
                let node = node.ok_or_else(|| Problem::new(at, "this alias stands inside its own anchor"))?;
                self.count_copy(&node, depth, at)?;
                (node.kind, 0)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let plain = match tag.as_deref().map(|tag| (tag.is_yaml_core_schema(), tag.suffix.as_str())) {
                    None => style == ScalarStyle::Plain,
                    Some((true, "str")) => false,
                    Some((true, "int" | "float" | "bool" | "null" | "merge")) => true,
                    Some((_, tag)) => {
                        return Err(Problem::new(
                            at,
                            format!("the tag `{tag}` means nothing here; remove it, or quote the text"),
                        ));
                    }
                };
                (if plain { Kind::Plain(text.into_owned()) } else { Kind::Text(text.into_owned()) }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth)?, anchor),
            _ => return Err(Problem::new(at, "not valid YAML: a value is missing")),
        };
        let node = Node { at, kind };
        if anchor != 0 {
            self.count_copy(&node, depth, at)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Problem> {
        let mut list = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Kind::List(list)),
                (event, at) => list.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Kind, Problem> {
        let mut map: IndexMap<String, Node> = IndexMap::new();
        let mut merged = Vec::new();
        loop {
            let (key, at) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (event, at) => (self.node(event, at, depth + 1)?, at),
            };
            let (event, value_at) = self.next()?;
            let value = Node { at, ..self.node(event, value_at, depth + 1)? };
            match (key.kind, value) {
                (Kind::Plain(key), Node { kind: Kind::List(sources), .. }) if key == "<<" => merged.extend(sources),
                (Kind::Plain(key), source) if key == "<<" => merged.push(source),
                (Kind::Plain(key) | Kind::Text(key), value) => {
                    if let Some(first) = map.insert(key.clone(), value) {
                        return Err(Problem::new(
                            at,
                            format!("duplicate key `{key}`, first on line {}; remove one", first.at.0),
                        ));
                    }
                }
                _ => return Err(Problem::new(at, "a key must be text; put braces or brackets in quotes")),
            }
        }
        for source in merged {
            let Kind::Map(entries) = source.kind else {
                return Err(Problem::new(source.at, "`<<` takes a map, or a list of maps"));
            };
            for (key, value) in *entries {
                map.entry(key).or_insert(value);
            }
        }
        Ok(Kind::Map(Box::new(map)))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_maps_own_keys_win_over_merged_ones() {
        let parsed = documents("---\na: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\n---\n# nothing\n").unwrap();
        assert_eq!(parsed.len(), 1);
        assert_eq!(parsed[0].to_json().unwrap()["b"], json!({"x": 1, "y": 3}));
    }

    fn nested_aliases() -> String {
        (1..30).fold("a0: &a0 [x, x]\n".into(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
    }

    #[rstest]
    #[case::duplicate("a: 1\nb: 2\na: 3".into(), "duplicate key `a`, first on line 1")]
    #[case::no_break_space("a:\u{a0}1\nb: 2".into(), "no-break space")]
    #[case::fence("```yaml\na: 1\n```".into(), "Markdown fence")]
    #[case::cycle("&a [*a]".into(), "its own anchor")]
    #[case::deep("[".repeat(200) + &"]".repeat(200), "limit of 100 levels")]
    #[case::many_aliases(nested_aliases(), "limit of 500000 values")]
    #[case::wide(format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(100)), "limit of 16 MiB")]
    fn a_bad_file_is_refused_with_its_cause(#[case] text: String, #[case] cause: &str) {
        let problem = documents(&text).unwrap_err();
        assert!(problem.message.contains(cause), "{problem:?}");
    }
}
