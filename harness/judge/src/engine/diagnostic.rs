//! An error or a warning, from an engine's JSON or from its wrapped text.

use std::fmt;

use regex::regex;
use serde::{Deserialize, Serialize};

/// How engines say that a provider's process went away in the middle of a call.
const LOST_PROVIDER: [&str; 2] = ["Plugin did not respond", "Request cancelled"];

/// Its fields have the names that they have in the engines' JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnostic {
    pub severity: String,
    pub summary: String,
    pub detail: String,
    /// The resource or the provider whose call gave it. The engine's own complaints about a text have none.
    pub address: Option<String>,
    pub range: Option<Range>,
    pub snippet: Option<Snippet>,
    /// Whether it was read from text, for which transcripts show no address.
    pub from_text: bool,
    /// The block that it points into, such as `lifecycle`, directly inside a top-level block. The executor sets this.
    pub inner_block: Option<String>,
    /// Whether it is about a key that an expression lacks, and that an object which the provider read does have. The
    /// executor sets this.
    pub key_is_in_cluster: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Range {
    pub filename: String,
    pub start: Position,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    pub line: usize,
    /// 0 where only the line is known.
    pub byte: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snippet {
    /// The header of the top-level block, such as `resource "helm_release" "web"`.
    pub context: Option<String>,
    pub code: String,
    pub highlight_start_offset: usize,
    pub highlight_end_offset: usize,
}

impl Diagnostic {
    /// Reads a summary, then paragraphs, one of which may quote the configuration.
    pub(super) fn from_text(severity: String, block: &str) -> Self {
        let on_pattern = regex!(r"(?m)^  on (.+?) line (\d+)(?:, in (.+))?:\n +\d+: (.*)");
        let with_pattern = regex!(r"(?m)^  with (.+),$");
        let (summary, rest) = block.split_once("\n\n").unwrap_or((block, ""));
        let quotes_source = |paragraph: &&str| paragraph.starts_with("  on ") || paragraph.starts_with("  with ");
        let (quoted, paragraphs): (Vec<&str>, Vec<&str>) = rest.split("\n\n").partition(quotes_source);
        let one_line = |paragraph: &str| paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
        let quoted = quoted.first().copied().unwrap_or_default();
        let place = on_pattern.captures(quoted);
        Self {
            severity,
            summary: one_line(summary),
            detail: Vec::from_iter(paragraphs.into_iter().map(one_line)).join("\n").trim().to_owned(),
            address: with_pattern.captures(quoted).map(|found| found[1].to_owned()),
            range: place.as_ref().map(|found| Range {
                filename: found[1].to_owned(),
                start: Position { line: found[2].parse().unwrap_or_default(), byte: 0 },
            }),
            snippet: place.map(|found| Snippet {
                context: found.get(3).map(|context| context.as_str().to_owned()),
                code: found[4].to_owned(),
                ..Snippet::default()
            }),
            from_text: true,
            ..Self::default()
        }
    }

    pub fn lost_provider(&self) -> bool {
        LOST_PROVIDER.contains(&self.summary.as_str())
    }

    /// The type and the labels of the top-level block that it points into.
    pub fn block(&self) -> Vec<&str> {
        let context = self.snippet.as_ref().and_then(|snippet| snippet.context.as_deref());
        context.unwrap_or_default().split(' ').map(|word| word.trim_matches('"')).collect()
    }

    /// The name of the function in whose call it points to an argument, or to the call itself.
    pub fn function(&self) -> Option<&str> {
        let Snippet { code, highlight_start_offset: start, .. } = self.snippet.as_ref()?;
        let (before, mut depth) = (code.get(..*start)?, 0);
        let is_in_name = |c: char| c.is_alphanumeric() || "_:-".contains(c);
        if self.summary != "Invalid function argument" {
            return code[*start..].split(|c| !is_in_name(c)).next();
        }
        let opening = before.rfind(|c| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth < 0
        })?;
        before[..opening].rsplit(|c| !is_in_name(c)).next()
    }

    /// The argument, attribute or key that it is about.
    pub fn name(&self) -> Option<&str> {
        let highlighted = |snippet: &'_ Snippet| snippet.highlight_start_offset..snippet.highlight_end_offset;
        let in_code = || self.snippet.as_ref().and_then(|snippet| snippet.code.get(highlighted(snippet)));
        let name = self.detail.split('"').nth(1).or_else(in_code)?.trim_matches(['.', '[', ']', '"']);
        (!name.is_empty()).then_some(name)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.detail.trim() {
            "" => f.write_str(self.summary.trim()),
            detail => write!(f, "{}: {detail}", self.summary.trim()),
        }
    }
}
