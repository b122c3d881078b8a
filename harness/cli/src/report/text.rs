//! Makes text from a scenario or a provider fit to stand in a report. Each format then escapes its own markup.

use itertools::Itertools;
use tfconform_base::terminal::printable;

/// The text, with the characters that a document cannot hold spelled out. XML has no way at all to write a control
/// character, U+FFFE or U+FFFF.
pub fn multiline(text: &str) -> String {
    printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// The same on one line, for a place where a line break would end a heading or a table's row.
pub fn one_line(text: &str) -> String {
    multiline(text).split_whitespace().join(" ")
}

/// The first paragraph on one line, cut to a length that can be read at a glance.
pub fn excerpt(text: &str) -> String {
    shortened(&one_line(text.trim().split("\n\n").next().unwrap_or_default()), 400)
}

/// At most this many characters, and a mark if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}…", text[..end].trim_end()))
}

/// Such as `1 result` or `2 results`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether this may become a link. Any other scheme could run a script or open a local file.
pub fn is_web_address(address: &str) -> bool {
    ["https://", "http://"].iter().any(|scheme| address.starts_with(scheme))
}
