//! Blocks of text, redacted and then indented and cut to size.

use std::collections::BTreeSet;

use tfconform_base::terminal::printable;

use super::Redactor;

/// Providers quote whole schemas in some errors.
const LONGEST_LINE: usize = 400;
const LONGEST_BLOCK: usize = 25;

pub struct Lines<'a> {
    redactor: &'a Redactor,
    pub text: String,
}

impl<'a> Lines<'a> {
    pub fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, text: String::new() }
    }

    pub fn add(&mut self, depth: usize, blocks: impl IntoIterator<Item = impl AsRef<str>>) {
        blocks.into_iter().for_each(|block| self.write(depth, &self.redactor.redact(block.as_ref())));
    }

    /// For blocks that come in a different order each time, and sometimes twice.
    pub fn add_sorted(&mut self, depth: usize, blocks: impl IntoIterator<Item = String>) {
        let blocks: BTreeSet<String> = blocks.into_iter().map(|block| self.redactor.redact(&block)).collect();
        blocks.iter().for_each(|block| self.write(depth, block));
    }

    /// A block's later lines hang under its first.
    fn write(&mut self, depth: usize, block: &str) {
        let lines: Vec<&str> = block.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        let cut = (lines.len() > LONGEST_BLOCK).then_some("…");
        for (index, line) in lines.into_iter().take(LONGEST_BLOCK).chain(cut).enumerate() {
            let indent = "  ".repeat(depth + usize::from(index > 0));
            let (kept, mark) = line.char_indices().nth(LONGEST_LINE).map_or((line, ""), |(end, _)| (&line[..end], "…"));
            self.text.push_str(&format!("{indent}{}{mark}\n", printable(kept)));
        }
    }
}
