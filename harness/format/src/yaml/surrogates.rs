//! JSON's way to escape a character above U+FFFF, as in `"\ud83d\ude00"`. Python writes it by default, and the YAML
//! parser refuses it. So each such pair inside double quotes becomes YAML's own escape before the text is parsed.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

/// An escaped backslash is matched too, so that the text after it is not taken for an escape.
static PAIR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\\|\\u((?i:d[89ab][0-9a-f]{2}))\\u((?i:d[c-f][0-9a-f]{2}))").expect("valid"));
static UP_TO_QUOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?s)^(?:[^"\\]|\\.)*""#).expect("valid"));
/// A mark is one of this many characters for private use, and then a NUL.
const MARKS: u32 = 0xFFF0;
const FIRST_MARK: u32 = 0x10_0000;

/// The text with its pairs replaced. Every value keeps its line and column.
pub fn to_yaml_escapes(text: &str) -> Result<Cow<'_, str>, ScanError> {
    // Only the parser knows which quotes open a string, and its positions are wrong after text outside ASCII. So it
    // gets a copy with a numbered mark in the place of each pair.
    let mut marks = Vec::new();
    let marked = replace_pairs(text, |_, start| {
        let mark = FIRST_MARK + marks.len() as u32 % MARKS;
        marks.push((mark, start));
        format!(r"\U{mark:08X}\0")
    });
    if marks.is_empty() {
        return Ok(text.into());
    }
    let (mut result, mut copied, mut marks) = (String::new(), 0, marks.into_iter());
    for event in Parser::new_from_str(&marked) {
        let (Event::Scalar(value, ScalarStyle::DoubleQuoted, ..), _) = event? else { continue };
        let before_nuls = value.match_indices('\0').filter_map(|(at, _)| value[..at].chars().next_back());
        let Some(first) = before_nuls.map(u32::from).find(|code| *code >= FIRST_MARK) else { continue };
        let Some((_, start)) = marks.find(|(mark, start)| *mark == first && *start >= copied) else { continue };
        let Some(rest) = UP_TO_QUOTE.find(&text[start..]).map(|found| found.as_str()) else { continue };
        let replaced = replace_pairs(rest, |character, _| format!(r"\U{:08X}", u32::from(character)));
        // The new escape is shorter. Spaces after the closing quote make up for that.
        let last_line = |text: &str| text.rsplit('\n').next().map_or(0, str::len);
        result.extend([&text[copied..start], &replaced, &" ".repeat(last_line(rest) - last_line(&replaced))]);
        copied = start + rest.len();
    }
    Ok((result + &text[copied..]).into())
}

/// `escape` gets each pair's character and offset.
fn replace_pairs(text: &str, mut escape: impl FnMut(char, usize) -> String) -> Cow<'_, str> {
    PAIR.replace_all(text, |found: &Captures| {
        let halves = found.iter().skip(1).flatten().flat_map(|half| u16::from_str_radix(half.as_str(), 16));
        let character = char::decode_utf16(halves).flatten().next();
        character.map_or_else(|| found[0].to_owned(), |character| escape(character, found.get_match().start()))
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::yaml::{Position, document};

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
        assert!(document(text).unwrap_err().message.contains("escape"));
    }
}
