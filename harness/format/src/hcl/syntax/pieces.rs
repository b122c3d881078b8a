//! Cuts large maps into pieces before the parser sees them.
//!
//! The parser compares each key of a map with all earlier ones, so its time grows with the square of the map's size.
//! `{a = 1, b = 2}` becomes `JOIN({a = 1,},{ b = 2})`. No line is added, and each offset leads back to the user's text.

use std::ops::Range;

use regex::bytes::regex;

/// The name of the call that holds the pieces of one map.
pub const JOIN: &str = "tfconform_pieces";

pub struct Pieces {
    pub text: String,
    /// Where each insertion stands in `text`, and the offset in the user's text at which it was made.
    insertions: Vec<(Range<usize>, usize)>,
}

/// What the scan is inside of.
enum Inside<'a> {
    /// A file or a block. After `=`, a brace opens a map and not a block.
    Body {
        after_equals: bool,
    },
    Map {
        start: usize,
        entries: usize,
        cuts: Vec<usize>,
    },
    /// Any other bracket, or the `${ }` of a template.
    Brackets,
    Quotes,
    Heredoc {
        tag: &'a [u8],
    },
}

impl Pieces {
    /// No piece has more than `size` entries. A text with a mistake may stay whole.
    pub fn cut(text: &str, size: usize) -> Self {
        let (mut wanted, _) = scan(text.as_bytes(), size);
        wanted.sort_by_key(|(at, _)| *at);
        let (mut pieces, mut done) = (Self { text: String::new(), insertions: Vec::new() }, 0);
        for (at, inserted) in wanted {
            pieces.text += &text[done..at];
            pieces.insertions.push((pieces.text.len()..pieces.text.len() + inserted.len(), at));
            pieces.text += &inserted;
            done = at;
        }
        pieces.text += &text[done..];
        pieces
    }

    /// The offset in the user's text for an offset in `text`.
    pub fn original(&self, offset: usize) -> usize {
        match self.insertions[..self.insertions.partition_point(|(span, _)| span.start < offset)].last() {
            Some((span, at)) => at + offset.saturating_sub(span.end),
            None => offset,
        }
    }
}

/// How deep the brackets and strings of a text nest.
pub fn nesting(text: &str) -> usize {
    scan(text.as_bytes(), usize::MAX).1
}

/// What to insert where, and the deepest nesting.
fn scan(text: &[u8], size: usize) -> (Vec<(usize, String)>, usize) {
    let heredoc = regex!(r"^<<-?([\w-]+)\r?\n");
    let for_pattern = regex!(r"^\{(?:\s|(?:#|//).*\n|/\*(?s:.*?)\*/)*for[\s#/]");
    let mut deepest = 0;
    let (mut open, mut found, mut at) = (vec![Inside::Body { after_equals: false }], Vec::new(), 0);
    while let (Some(inside), rest @ [first, ..]) = (open.last_mut(), &text[at.min(text.len())..]) {
        let until = |end: &[u8]| rest.windows(end.len()).position(|seen| seen == end).unwrap_or(rest.len());
        let mut length = 1;
        match (inside, rest) {
            (Inside::Heredoc { tag }, _) if text[at - 1] == b'\n' && rest[..until(b"\n")].trim_ascii() == *tag => {
                length = until(b"\n");
                open.pop();
            }
            (Inside::Quotes | Inside::Heredoc { .. }, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => length = 3,
            (Inside::Quotes | Inside::Heredoc { .. }, [b'$' | b'%', b'{', ..]) => {
                length = 2;
                open.push(Inside::Brackets);
            }
            (Inside::Quotes, [b'\\', ..]) => length = 2,
            (Inside::Quotes, [b'"', ..]) => drop(open.pop()),
            (Inside::Quotes | Inside::Heredoc { .. }, _) => {}
            (_, [b'#', ..] | [b'/', b'/', ..]) => length = until(b"\n"),
            (_, [b'/', b'*', ..]) => length = until(b"*/").max(2) + 2,
            (_, [b'"', ..]) => open.push(Inside::Quotes),
            (_, [b'<', b'<', ..]) => {
                if let Some((whole, [tag])) = heredoc.captures(rest).map(|opening| opening.extract()) {
                    length = whole.len();
                    open.push(Inside::Heredoc { tag });
                }
            }
            (Inside::Body { after_equals }, [b'=' | b'\n', ..]) => *after_equals = *first == b'=',
            (Inside::Body { after_equals: false }, [b'{', ..]) => open.push(Inside::Body { after_equals: false }),
            (_, [b'{', ..]) if !for_pattern.is_match(rest) => {
                open.push(Inside::Map { start: at, entries: 0, cuts: Vec::new() })
            }
            (_, [b'{' | b'[' | b'(', ..]) => open.push(Inside::Brackets),
            (Inside::Map { entries, cuts, .. }, [b',' | b'\n', ..]) => {
                *entries += 1;
                cuts.extend((*entries % size == 0).then_some(at + 1));
            }
            (_, [b'}' | b']' | b')', ..]) => {
                if let Some(Inside::Map { start, cuts, .. }) = open.pop().filter(|_| *first == b'}')
                    && !cuts.is_empty()
                {
                    found.push((start, format!(" {JOIN}(")));
                    found.extend(cuts.into_iter().map(|cut| (cut, "},{".to_owned())));
                    found.push((at + 1, ")".to_owned()));
                }
            }
            _ => {}
        }
        (at, deepest) = (at + length, deepest.max(open.len().saturating_sub(1)));
    }
    (found, deepest)
}
