//! A parsed document: a tree that remembers where each part stands and how each scalar was typed.

use std::path::Path;

use indexmap::IndexMap;
use regex::regex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tfconform_base::{
    Error,
    json::{FieldPath, Segment},
    suggestion,
};

use super::scalar;

/// A line and a column, both from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position(pub usize, pub usize);

/// Something wrong at a place in a file.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub at: Position,
    pub message: String,
}

impl Problem {
    pub fn new(at: Position, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }

    pub fn in_file(&self, path: &Path) -> Error {
        Error::Usage(format!("{}:{}:{}: {}", path.display(), self.at.0, self.at.1, self.message))
    }
}

/// A value and its position, which in a map is that of its key.
#[derive(Debug, Clone)]
pub struct Node {
    pub(super) at: Position,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    /// Unquoted, so its type is still to be found.
    Plain(String),
    Text(String),
    List(Vec<Node>),
    Map(Box<IndexMap<String, Node>>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.kind {
            Kind::Map(map) => map.get(key),
            _ => None,
        }
    }

    /// The position of a place, or of the nearest thing around it.
    pub fn position(&self, path: &FieldPath) -> Position {
        let mut node = self;
        for segment in &path.0 {
            let child = match (segment, &node.kind) {
                (Segment::Key(key), _) => node.get(key),
                (Segment::Index(index), Kind::List(list)) => list.get(*index),
                (Segment::Index(_), _) => None,
            };
            let Some(child) = child else { break };
            node = child;
        }
        node.at
    }

    /// Takes the scalars at a place as typed, so that a version `1.30` is not the number 1.3. In `pattern`, `*` is any
    /// key, and lists are looked into.
    pub fn keep_text(&mut self, pattern: &[&str]) {
        match (&mut self.kind, pattern) {
            (Kind::List(list), _) => list.iter_mut().for_each(|item| item.keep_text(pattern)),
            (Kind::Plain(text), []) if !scalar::is_null(text) => self.kind = Kind::Text(std::mem::take(text)),
            (Kind::Map(map), [wanted, rest @ ..]) => {
                let matching = map.iter_mut().filter(|(key, _)| *wanted == "*" || key == wanted);
                matching.for_each(|(_, child)| child.keep_text(rest));
            }
            _ => {}
        }
    }

    pub fn to_json(&self) -> Result<Value, Problem> {
        match &self.kind {
            Kind::Plain(text) => scalar::resolve(text).map_err(|message| Problem::new(self.at, message)),
            Kind::Text(text) => Ok(text.as_str().into()),
            Kind::List(list) => list.iter().map(Self::to_json).collect(),
            Kind::Map(map) => map.iter().map(|(key, child)| Ok((key.clone(), child.to_json()?))).collect(),
        }
    }

    /// Gives `value`, which was made from this document, a type. An error points into the document.
    pub fn deserialize<T: DeserializeOwned>(&self, value: Value) -> Result<T, Problem> {
        serde_path_to_error::deserialize(value).map_err(|error| {
            use serde_path_to_error::Segment::{Enum, Map, Seq, Unknown};
            let segments = error.path().iter().filter_map(|segment| match segment {
                Seq { index } => Some(Segment::Index(*index)),
                Map { key } | Enum { variant: key } => Some(Segment::Key(key.clone())),
                Unknown => None,
            });
            let path = FieldPath(segments.collect());
            let is_shown = !path.0.is_empty() && !path.to_string().contains('=');
            let place = if is_shown { format!("{path}: ") } else { String::new() };
            // How serde quotes a text or a key of more than one word. A file that is not YAML at all, such as a .tfvars file full of
            // passwords, reads as just that.
            let quoted_text = regex!(
                r#"(?s)\b(string|field|variant) (?:"(?:[^"\\]|\\.)*(?:[\s=]|\\n)(?:[^"\\]|\\.)*"|`[^`]*[\s=][^`]*`)"#
            );
            let message = error.inner().to_string();
            let message = quoted_text.replace(&message, "$1");
            Problem::new(self.position(&path), place + &suggestion::with_nearest_key(&message))
        })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Empty {}

    #[rstest]
    #[case("user = \"a\"\npassword = \"hunter2\"")]
    #[case("PASSWORD=hunter2")]
    #[case("password = \"hunter2: b\"")]
    fn an_error_does_not_quote_a_file_that_is_not_yaml(#[case] text: &str) {
        let document = crate::yaml::document(text).unwrap();
        let problem = document.deserialize::<Empty>(document.to_json().unwrap()).unwrap_err();
        assert!(!problem.message.contains("hunter2"), "{problem:?}");
    }
}
