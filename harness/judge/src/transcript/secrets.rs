//! The values that must never be shown, in each form in which they could turn up.

use std::collections::{BTreeSet, HashSet};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tfconform_base::json;

/// A shorter line of a value, or part of its base64, turns up by chance.
const SHORTEST_PART: usize = 8;
/// A sensitive number of fewer digits would hide every count and index.
const FEWEST_DIGITS: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Secrets {
    pub(super) forms: BTreeSet<String>,
    seen: HashSet<String>,
}

impl Secrets {
    /// Every text and number in the values.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut secrets = Self::default();
        for value in values.into_iter().flat_map(json::descendants) {
            match value {
                Value::String(text) => secrets.add(text),
                Value::Number(number) if number.to_string().len() >= FEWEST_DIGITS => secrets.add(&number.to_string()),
                _ => {}
            }
        }
        secrets
    }

    /// One value, which may be plain or in base64.
    fn add(&mut self, value: &str) {
        if value.trim().is_empty() || !self.seen.insert(value.to_owned()) {
            return;
        }
        self.forms.insert(BASE64_STANDARD.encode(value));
        let decoded = BASE64_STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        for plain in [Some(value), decoded.as_deref()].into_iter().flatten().filter(|plain| !plain.trim().is_empty()) {
            // Errors quote a value as it is, as a string in Go or JSON, wrapped anew, or only in part.
            let once = quoted(plain);
            self.forms.extend(once.iter().flat_map(|text| quoted(text)).chain(once.iter().cloned()));
            self.forms.extend([plain.trim().to_owned(), plain.split_whitespace().join(" ")]);
            self.forms.insert(plain.bytes().map(|byte| format!("{byte:#x}")).join(", "));
            self.forms.extend(transformed(plain));
            self.forms.extend(inside_base64(plain).filter(|part| part.len() >= SHORTEST_PART));
            match serde_yaml::from_str::<Value>(plain)
                .ok()
                .filter(|object| object["apiVersion"].is_string() && object["kind"].is_string())
            {
                // A provider may mark a whole manifest, whose lines are also those of its plan and its requests.
                Some(object) => {
                    let values =
                        [&object["data"], &object["stringData"]].into_iter().filter(|_| object["kind"] == "Secret");
                    self.forms.extend(Self::of(values).forms);
                }
                None => self
                    .forms
                    .extend(plain.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_PART).map(str::to_owned)),
            }
        }
    }
}

/// What functions of Terraform, of Helm and of Go make of a text, where a reader could get the text back.
fn transformed(text: &str) -> Vec<String> {
    const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    const IN_PATH: &AsciiSet = &IN_URL.remove(b'$').remove(b'&').remove(b'+').remove(b':').remove(b'=').remove(b'@');
    const IN_USER: &AsciiSet = &IN_URL.remove(b'$').remove(b'&').remove(b'+').remove(b',').remove(b';').remove(b'=');
    let mut forms = Vec::from([IN_URL, IN_PATH, IN_USER].map(|kept| utf8_percent_encode(text, kept).to_string()));
    forms.push(forms[0].replace("%20", "+"));
    let in_html = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&#34;"), ("'", "&#39;")];
    forms.push(in_html.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped)));
    forms.push(text.replace('\'', "''"));
    let (upper, lower, for_url) = (text.to_uppercase(), text.to_lowercase(), BASE64_URL_SAFE_NO_PAD.encode(text));
    let unlike = [upper, lower, for_url, hex::encode(text), hex::encode_upper(text)];
    forms.extend(unlike.into_iter().filter(|form| form.len() >= SHORTEST_PART));
    forms
}

/// Between the quotes: as JSON, as Go's JSON, as Go's `%q`, and as its `%+q`.
fn quoted(text: &str) -> BTreeSet<String> {
    let json = Value::from(text).to_string();
    let json = json[1..json.len() - 1].to_owned();
    let for_html =
        |c: char| if "<>&\u{2028}\u{2029}".contains(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    let as_go = |only_ascii: bool| text.chars().map(|c| go_character(c, only_ascii)).collect();
    BTreeSet::from([json.chars().map(for_html).collect(), as_go(false), as_go(true), json])
}

fn go_character(c: char, only_ascii: bool) -> String {
    let short = "\x07\x08\x0c\n\r\t\x0b\\\"".chars().zip("abfnrtv\\\"".chars()).find(|(special, _)| *special == c);
    // Rust and Go agree on which characters can be printed.
    let is_printable = || format!("a{c}").escape_debug().count() == 2;
    match (short, u32::from(c)) {
        (Some((_, letter)), _) => format!("\\{letter}"),
        (None, 0x20..0x7f) => c.to_string(),
        (None, code @ ..0x80) => format!("\\x{code:02x}"),
        _ if !only_ascii && is_printable() => c.to_string(),
        (None, code @ ..0x10000) => format!("\\u{code:04x}"),
        (None, code) => format!("\\U{code:08x}"),
    }
}

/// What the base64 of a longer text holds of this one, at each of the three places where it can start.
fn inside_base64(text: &str) -> impl Iterator<Item = String> {
    (0..3)
        .filter_map(|skipped| text.as_bytes().get(skipped..))
        .map(|bytes| BASE64_STANDARD.encode(&bytes[..bytes.len() / 3 * 3]))
}
