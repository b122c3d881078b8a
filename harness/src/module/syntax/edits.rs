//! Changes to one file's text, none of which moves a line.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use serde_json::Value;

use super::{Entry, File};

pub struct Edits<'a> {
    pub file: &'a File,
    /// By start, the longest first. A change inside another has no effect.
    changes: BTreeMap<(usize, Reverse<usize>), String>,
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

    /// Makes an argument null, which leaves it to the engine to check its name. A block is removed.
    pub fn unset(&mut self, entry: &Entry) {
        self.set(entry, "null", &Value::Null);
    }

    /// As [`Self::unset`], but a block stays, as a `dynamic` one with no instance, so that its name is checked too.
    /// That takes four lines: a shorter block is removed.
    pub fn empty(&mut self, entry: &Entry) {
        let lines = [&format!("dynamic \"{}\" {{", entry.gives()), "for_each = []", "content {}", "}"];
        let breaks = self.line_breaks(&entry.span);
        match breaks.get(lines.len() - 1..) {
            Some(rest) if entry.expression.is_none() && !self.file.is_json => {
                self.insert(entry.span.clone(), lines.join("\n") + rest);
            }
            _ => self.unset(entry),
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
        without_gone_items(out + &self.file.text[done..])
    }

    fn outermost(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let mut done = 0;
        self.changes.iter().filter_map(move |(&(start, Reverse(end)), text)| {
            if start < done {
                return None;
            }
            done = end;
            Some((start..end, text.as_str()))
        })
    }

    fn insert(&mut self, span: Range<usize>, text: String) {
        self.changes.insert((span.start, Reverse(span.end)), text);
    }

    fn line_breaks(&self, span: &Range<usize>) -> String {
        self.file.text[span.clone()].matches('\n').collect()
    }
}

/// Marks a removed item of a JSON list until its comma is removed too. No file that was read holds a NUL.
const GONE: &str = "\0";

fn without_gone_items(mut text: String) -> String {
    while let Some(at) = text.find(GONE) {
        text.remove(at);
        let after = text.len() - text[at..].trim_start().len();
        let before = text[..at].trim_end().len();
        if text[after..].starts_with(',') {
            text.remove(after);
        } else if text[..before].ends_with(',') {
            text.remove(before - 1);
        }
    }
    text
}
