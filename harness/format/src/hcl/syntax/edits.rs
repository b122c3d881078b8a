//! Changes to one file's text. None takes a line away, and those that are added can be listed.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use serde_json::Value;

use super::{Entry, File};

pub struct Edits<'a> {
    pub file: &'a File,
    /// By start: first an insertion, and then the longest. A change inside another has no effect.
    changes: BTreeMap<(usize, bool, Reverse<usize>), String>,
}

impl<'a> Edits<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, changes: BTreeMap::new() }
    }

    pub fn remove(&mut self, entry: &Entry) {
        let text = match (self.file.is_json, &entry.expression) {
            (false, _) => "",
            // A comment, so that the commas around it stay right.
            (true, Some(_)) => r#""//": null"#,
            (true, None) => return self.remove_json_block(&entry.span),
        };
        self.insert(entry.span.clone(), text.to_owned() + &self.line_breaks(&entry.span));
    }

    /// A block's body is either a property's value, where `null` means no block, or an item of a list.
    fn remove_json_block(&mut self, span: &Range<usize>) {
        let is_item = self.file.text[..span.start].trim_end().ends_with(['[', ',']);
        self.insert(span.clone(), if is_item { GONE } else { "null" }.to_owned() + &self.line_breaks(span));
    }

    /// Gives an argument another value, which is spelt for each syntax.
    pub fn set(&mut self, argument: &Entry, native: &str, json: &Value) {
        let Some(span) = argument.expression.clone() else { return self.remove(argument) };
        let breaks = self.line_breaks(&span);
        let text = match native.strip_suffix([']', '}']) {
            _ if self.file.is_json => format!("{json}{breaks}"),
            _ if breaks.is_empty() => native.to_owned(),
            Some(open) => format!("{open}{breaks}{}", &native[open.len()..]),
            None => format!("({native}{breaks})"),
        };
        self.insert(span, text);
    }

    /// Puts another argument in the place of one.
    pub fn replace(&mut self, argument: &Entry, name: &str, native: &str, json: &Value) {
        let text = if self.file.is_json { format!("\"{name}\": {json}") } else { format!("{name} = {native}") };
        self.insert(argument.span.clone(), text + &self.line_breaks(&argument.span));
    }

    /// Adds an argument to a block. An override file would move no line, but an engine then no longer refuses the
    /// arguments of that block which the provider lacks.
    pub fn add(&mut self, block: &Entry, name: &str, native: &str, json: &Value) {
        let Range { start, end } = block.span;
        let inside = start + self.file.text[start..end].find('{').expect("a block has a body") + 1;
        if self.file.is_json {
            self.insert(inside..inside, format!("\"{name}\": {json},"));
            if self.file.text[inside..end - 1].trim().is_empty() {
                self.insert(end - 1..end, r#""//": null}"#.into());
            }
            return;
        }
        if !self.file.text[inside..end].contains('\n') {
            self.insert(inside..inside, "\n".into());
        }
        self.insert(end - 1..end - 1, format!("\n{name} = {native}\n"));
    }

    /// The numbers of the lines of the changed text that the file does not have.
    pub fn added_lines(&self) -> Vec<usize> {
        let (mut added, mut line, mut done) = (Vec::new(), 1, 0);
        for (span, text) in self.outermost() {
            line += self.line_breaks(&(done..span.end)).len();
            let more = text.matches('\n').count().saturating_sub(self.line_breaks(&span).len());
            added.extend(line + 1..=line + more);
            (line, done) = (line + more, span.end);
        }
        added
    }

    /// Makes an argument null, and a block a `dynamic` one with no instance. So the engine still checks its name.
    pub fn unset(&mut self, entry: &Entry) {
        if entry.expression.is_some() || self.file.is_json {
            return self.set(entry, "null", &Value::Null);
        }
        let lines = [&format!("dynamic \"{}\" {{", entry.gives()), "for_each = []", "content {}", "}"];
        let breaks = self.line_breaks(&entry.span);
        self.insert(entry.span.clone(), lines.join("\n") + breaks.get(lines.len() - 1..).unwrap_or_default());
    }

    /// Puts native text before and after an argument's expression. Changes inside it still have their effect.
    pub fn wrap(&mut self, argument: &Entry, before: &str, after: &str) {
        let Some(Range { start, end }) = argument.expression.clone() else { return };
        if !self.file.is_json {
            // The end of a heredoc must stand alone on its line.
            let gap = if self.file.text[start..].starts_with("<<") { "\n" } else { "" };
            self.insert(start..start, before.to_owned());
            self.insert(end..end, format!("{gap}{after}"));
        } else if argument.value.is_string() {
            // The string is a template. It becomes a quoted one, inside an interpolation.
            let [before, after] =
                [format!("${{{before}\""), format!("\"{after}}}")].map(|it| Value::from(it).to_string());
            self.insert(start..start + 1, before[..before.len() - 1].to_owned());
            self.insert(end - 1..end, after[1..].to_owned());
        }
    }

    /// Puts one reference in the place of another.
    pub fn rename(&mut self, span: Range<usize>, name: &str) {
        let breaks = self.line_breaks(&span);
        self.insert(span, if breaks.is_empty() { name.to_owned() } else { format!("({name}{breaks})") });
    }

    /// Tells, for an offset, whether the text there is gone.
    pub fn covered(&self) -> impl Fn(usize) -> bool + use<> {
        let spans: Vec<Range<usize>> = self.outermost().map(|(span, _)| span).collect();
        move |offset| spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|at| at.start <= offset)
    }

    pub fn apply(&self) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for (span, text) in self.outermost() {
            out.extend([&self.file.text[done..span.start], text]);
            done = span.end;
        }
        without_gone_items(&(out + &self.file.text[done..]))
    }

    fn outermost(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let mut done = 0;
        self.changes.iter().filter_map(move |(&(start, _, Reverse(end)), text)| {
            if start < done {
                return None;
            }
            done = end;
            Some((start..end, text.as_str()))
        })
    }

    fn insert(&mut self, span: Range<usize>, text: String) {
        let change = self.changes.entry((span.start, !span.is_empty(), Reverse(span.end))).or_default();
        // Insertions at one place add up. Of two replacements, the later one counts.
        *change = if span.is_empty() { format!("{change}{text}") } else { text };
    }

    fn line_breaks(&self, span: &Range<usize>) -> String {
        self.file.text[span.clone()].matches('\n').collect()
    }
}

/// Marks a removed item of a JSON list until its comma is removed too. No file that was read holds a NUL.
const GONE: &str = "\0";

fn without_gone_items(text: &str) -> String {
    let mut parts = text.split(GONE);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if part.trim_start().starts_with(',') {
            kept += &part.replacen(',', "", 1);
            continue;
        }
        if kept.trim_end().ends_with(',') {
            kept.remove(kept.trim_end().len() - 1);
        }
        kept += part;
    }
    kept
}
