//! From the parser's events to trees: anchors, merge keys, duplicate keys and the limits.

use std::{borrow::Cow, collections::HashMap};

use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};
use indexmap::IndexMap;
use regex::{Captures, regex};
use serde::de::IgnoredAny;

use super::node::{Kind, Node, Position, Problem};

pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_DEPTH: usize = 100;
pub const MAX_VALUES: usize = 500_000;

/// The documents of a file, without the empty ones.
pub fn documents(text: &str) -> Result<Vec<Node>, Problem> {
    let text = &*with_controls_escaped(text);
    let parser = Parser::new_from_str_with_options(text, granit_parser::options! { emit_comments: false });
    let mut builder = Builder { text, parser, anchors: HashMap::new(), values: 0, bytes: 0 };
    let mut documents = Vec::new();
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd, _) => {}
            (event, at) => match builder.node(event, at, 0)? {
                Node { kind: Kind::Plain(text), .. } if super::scalar::is_null(&text) => {}
                node => documents.push(node),
            },
        }
    }
}

/// A JSON string may hold control characters that the parser takes only as escapes.
fn with_controls_escaped(text: &str) -> Cow<'_, str> {
    let escape = |found: &Captures| String::from_iter(found[0].encode_utf16().map(|unit| format!("\\u{unit:04x}")));
    let is_json = serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json { regex!(r"[\x7f-\x9f\u{fffe}\u{ffff}]").replace_all(text, escape) } else { text.into() }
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
                let plain = match tag.as_deref().map(|tag| (tag.is_yaml_core_schema(), tag.suffix())) {
                    None => style == ScalarStyle::Plain,
                    Some((true, "str")) => false,
                    Some((true, "int" | "float" | "bool" | "null" | "merge")) => true,
                    Some((_, tag)) => {
                        let message = format!("the tag `{tag}` means nothing here; remove it, or quote the text");
                        return Err(Problem::new(at, message));
                    }
                };
                (if plain { Kind::Plain(text.into_owned()) } else { Kind::Text(text.into_owned()) }, anchor)
            }
            Event::SequenceStart(_, anchor, _) => (self.list(depth)?, anchor),
            Event::MappingStart(_, anchor, _) => (self.map(depth)?, anchor),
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
                        let message = format!("duplicate key `{key}`, first on line {}; remove one", first.at.0);
                        return Err(Problem::new(at, message));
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
    use serde_json::{Value, json};

    use super::*;
    use crate::yaml::document;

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

    /// JSON escapes a character above U+FFFF as a pair, and Python writes that by default.
    #[rstest]
    #[case::value(r#"{"a": "é\ud83d\ude00\uD83D\uDE00"}"#, json!({"a": "é😀😀"}))]
    #[case::key(r#"{"語":1,"\ud83d\ude00":2}"#, json!({"語": 1, "😀": 2}))]
    #[case::after_a_backslash(r#"["\\\ud83d\ude00", "\\ud83d\\ude00"]"#, json!(["\\😀", r"\ud83d\ude00"]))]
    #[case::single_quotes(r#"['"\ud83d\ude00"', a\ud83d\ude00]"#, json!([r#""\ud83d\ude00""#, r"a\ud83d\ude00"]))]
    #[case::after_a_block(
        "# é \"\r\na: |\r\n  é \"\\ud83d\\ude00\"\r\né: &x !!str \"\\ud83d\\ude00\"",
        json!({"a": "é \"\\ud83d\\ude00\"\n", "é": "😀"})
    )]
    fn a_pair_is_one_character_only_inside_double_quotes(#[case] text: &str, #[case] expected: Value) {
        assert_eq!(document(text).unwrap().to_json().unwrap(), expected);
    }

    #[test]
    fn any_json_is_read_as_a_json_parser_reads_it() {
        let parts = [r"\ud83d\ude00", r"\uDBFF\uDFFF", r"\\", r#"\""#, r"\u00e9", "ud83d", "é", "😀", "'", " # ", ": "];
        let parts = [&parts[..], &["\x7f", "\u{85}", "\u{9b}", "\u{feff}", "\u{ffff}"]].concat();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let gap = ["", " ", "\n", "\r\n", "\r"][random.usize(..5)];
            let mut string = || (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
            let text = format!(r#"[{{"{}":"{}"}},{gap}"{}"]"#, string(), string(), string());
            let expected: Value = serde_json::from_str(&text).unwrap();
            assert_eq!(document(&text).and_then(|node| node.to_json()), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_later_problem_keeps_its_column() {
        assert_eq!(document(r#"{"a": "\ud83d\ude00", "a": 1}"#).unwrap_err().at, Position(1, 23));
    }

    #[rstest]
    fn half_a_pair_is_refused(#[values(r#""\ud83d""#, r#""\ude00\ud83d""#, r#""\\ud83d\ude00""#)] text: &str) {
        assert!(document(text).unwrap_err().message.contains("surrogate"));
    }
}
