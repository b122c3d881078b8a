//! One parsed file: its blocks and arguments, and the references in its expressions.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::{Error, Result};

use super::{Reference, json, native, references::Found};
use crate::{hcl::parse::with_room, yaml};

pub const EXTENSIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Whether either engine would load a file of this name.
pub fn is_configuration(name: &str) -> bool {
    EXTENSIONS.iter().any(|extension| name.ends_with(extension))
}

/// A line of one of the user's files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// A block or an argument.
#[derive(Debug, Default)]
pub struct Entry {
    pub name: String,
    pub labels: Vec<String>,
    /// All of it. For a block in JSON, its body.
    pub span: Range<usize>,
    /// An argument's expression. In JSON only a provider's schema tells a nested block from an argument, so there it
    /// has both this and `children`.
    pub expression: Option<Range<usize>>,
    /// An argument's value as the JSON syntax spells it: `[a.b]` is `["a.b"]`.
    pub value: Value,
    /// Whether `value` is the value itself, with nothing left to evaluate.
    pub is_literal: bool,
    /// For a native expression that is no literal, its [spelled-out](Self::spelled_out) parts.
    pub(super) parts: Option<Value>,
    pub children: Vec<Entry>,
}

impl Entry {
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.name == name)
    }

    pub fn label(&self, position: usize) -> &str {
        self.labels.get(position).map_or("", String::as_str)
    }

    /// The name of the argument or block that this gives, which for a `dynamic` block is its label.
    pub fn gives(&self) -> &str {
        if self.name == "dynamic" { self.label(0) } else { &self.name }
    }

    /// All that can be read of it with no evaluation. A block is a map, and a repeated block a list. A value that is
    /// computed stands as `true`, and a call with one argument as `{"name()": argument}`.
    pub fn spelled_out(&self) -> Value {
        if self.expression.is_some() {
            return self.parts.as_ref().unwrap_or(&self.value).clone();
        }
        let mut map = serde_json::Map::new();
        for child in &self.children {
            match map.get_mut(&child.name) {
                Some(Value::Array(earlier)) => earlier.push(child.spelled_out()),
                Some(earlier) => *earlier = vec![earlier.take(), child.spelled_out()].into(),
                None => drop(map.insert(child.name.clone(), child.spelled_out())),
            }
        }
        map.into()
    }

    /// As the user would look for it: `backend "s3"`.
    pub fn heading(&self) -> String {
        self.labels.iter().fold(self.name.clone(), |heading, label| format!("{heading} \"{label}\""))
    }
}

#[derive(Debug)]
pub struct File {
    /// As messages name it.
    pub path: PathBuf,
    pub text: String,
    pub is_json: bool,
    pub entries: Vec<Entry>,
    /// Sorted by position.
    references: Vec<Reference>,
    /// The literal parts of its strings.
    pub strings: Vec<String>,
    line_starts: Vec<usize>,
}

impl File {
    /// A file of configuration.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, yaml::read(path)?, true)
    }

    /// A file of variables' values, where a name such as `module` is a variable like any other.
    pub fn read_values(path: &Path) -> Result<Self> {
        Self::parse(path, yaml::read(path)?, false)
    }

    pub fn parse(path: &Path, text: String, has_blocks: bool) -> Result<Self> {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let parse = || if is_json { json::parse(path, &text, has_blocks) } else { native::parse(path, &text) };
        let parsed = with_room(&text, parse).map_err(|cause| Error::Usage(format!("{} {cause}", path.display())))?;
        let (entries, Found { mut references, strings }) = parsed?;
        references.sort_by_key(|reference| reference.start);
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Ok(Self { path: path.to_owned(), text, is_json, entries, references, strings, line_starts })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn place(&self, offset: usize) -> Place {
        Place { file: self.path.clone(), line: self.line_starts.partition_point(|&start| start <= offset) }
    }

    pub fn references_in(&self, span: &Range<usize>) -> &[Reference] {
        let before = |offset| self.references.partition_point(|reference| reference.start < offset);
        &self.references[before(span.start)..before(span.end)]
    }
}
