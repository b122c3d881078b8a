//! Takes out of a text what is secret, and what varies between equal runs.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::Secrets;
use crate::trace::{StepTrace, Trace};

/// A shorter value is hidden only where it stands as a word, or a Secret's `a` would leave nothing to read.
const HIDDEN_INSIDE_WORDS: usize = 6;
/// A program may cut a long value short. From this length on, its start is hidden too.
const HIDDEN_WHEN_CUT: usize = 24;

static VARYING: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rules = [
        (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<uid>"),
        (r"\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d| [+-]\d{4} [A-Z]+)?", "<time>"),
        (r"\b(?:\d+m)?\d+\.\d{3,}(?:ms|µs|s)\b", "<duration>"),
        (r"\b0x[0-9a-f]{6,}\b", "<address>"),
        (r"\b10\.(?:96|244)\.\d+\.\d+\b", "<ip>"),
        (r"127\.0\.0\.1:\d+", "<server>"),
        (r"registry\.(?:terraform\.io|opentofu\.org)/", ""),
        (r"(\.(?:tf|go):)\d+(?:,\d+(?:-\d+(?:,\d+)?)?)?", "${1}<number>"),
        (
            r#"(?i)((?:resource_?version|node_?port|(?:first|last)_deployed)\W{1,12})\d+(?:("? -> "?)\d+)?"#,
            "${1}<number>",
        ),
        // A provider's temporary file.
        (r"(<folder>/tmp/[\w.-]*?)\d{5,}", "${1}<number>"),
        // How the engine prints a Unix time.
        (r"\b[12]\.\d{4,9}e\+09\b", "<time>"),
    ];
    rules.map(|(pattern, replacement)| (Regex::new(pattern).expect("valid"), replacement)).into()
});

#[derive(Debug, Default)]
pub struct Redactor {
    /// Texts and their placeholders, the longest first.
    literals: Vec<(String, &'static str)>,
    /// The causes of each refusal, which the server lists in any order.
    causes: Vec<Vec<String>>,
}

impl Redactor {
    pub fn of(trace: &Trace) -> Self {
        let exchanges = || trace.steps.iter().flat_map(StepTrace::exchanges);
        let mut names = vec![(trace.namespace.clone(), "<namespace>"), (trace.folder.clone(), "<folder>")];
        let generated = exchanges().filter(|exchange| exchange.has_generated_name);
        names.extend(generated.map(|exchange| (exchange.location.name.clone(), "<generated>")));
        let refusals = exchanges().filter_map(|exchange| exchange.refusal.as_ref());
        Self::new(&Secrets::of(&trace.sensitive), names, refusals.map(|refusal| refusal.causes.clone()).collect())
    }

    /// `names` are the run's own texts, such as its namespace, each with its placeholder.
    pub fn new(secrets: &Secrets, names: Vec<(String, &'static str)>, causes: Vec<Vec<String>>) -> Self {
        let mut literals: Vec<_> =
            names.into_iter().chain(secrets.forms.iter().map(|form| (form.clone(), "<secret>"))).collect();
        literals.retain(|(text, _)| !text.is_empty());
        literals.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        Self { literals, causes }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut text = self.causes.iter().fold(text.to_owned(), |text, causes| sorted_in_place(&text, causes));
        // One replacement can make a word of what stood beside it. Each pass leaves less text outside placeholders.
        loop {
            let hidden = self
                .literals
                .iter()
                .fold(text.clone(), |text, (literal, placeholder)| hide(text, literal, placeholder));
            let next = VARYING
                .iter()
                .fold(hidden, |text, (pattern, replacement)| pattern.replace_all(&text, *replacement).into_owned());
            if next == text {
                return text;
            }
            text = next;
        }
    }
}

fn hide(text: String, literal: &str, placeholder: &str) -> String {
    let placeholder_pattern =
        regex!("<(?:secret|namespace|folder|server|uid|time|duration|address|ip|number|generated)>");
    let start_of_literal = &literal
        [..if placeholder == "<secret>" { literal.floor_char_boundary(HIDDEN_WHEN_CUT) } else { literal.len() }];
    if !text.contains(start_of_literal) {
        return text;
    }
    let existing: Vec<_> = placeholder_pattern.find_iter(&text).map(|found| found.range()).collect();
    let is_word = |c: Option<char>| c.is_some_and(char::is_alphanumeric);
    let (mut out, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(start_of_literal) {
        let shared = text[start..].chars().zip(literal.chars()).take_while(|(seen, own)| seen == own);
        let end = start + shared.map(|(c, _)| c.len_utf8()).sum::<usize>();
        // Another value may start alike. A text that was cut goes on with dots, a quote or nothing.
        let is_cut = text[end..].chars().next().is_none_or(|next| ".…\"\n".contains(next));
        if start < done || (end - start < literal.len() && !is_cut) {
            continue;
        }
        let inside_word = is_word(text[..start].chars().next_back()) || is_word(text[end..].chars().next());
        let overlaps = existing
            .iter()
            .any(|range| range.start < end && start < range.end && !(start < range.start && range.end < end));
        if !overlaps && (literal.len() >= HIDDEN_INSIDE_WORDS || !inside_word) {
            out.extend([&text[done..start], placeholder]);
            done = end;
        }
    }
    out + &text[done..]
}

/// Puts the `parts` that a text holds into sorted order, each in the place of another.
fn sorted_in_place(text: &str, parts: &[String]) -> String {
    let mut found: Vec<(usize, &str)> =
        parts.iter().filter(|part| !part.is_empty()).flat_map(|part| text.match_indices(part.as_str())).collect();
    found.sort_by_key(|(start, part)| (*start, std::cmp::Reverse(part.len())));
    found.dedup_by(|later, first| later.0 < first.0 + first.1.len());
    let mut sorted: Vec<&str> = found.iter().map(|(_, part)| *part).collect();
    sorted.sort_unstable();
    let (mut out, mut done) = (String::new(), 0);
    for ((start, old), new) in found.iter().zip(sorted) {
        out.extend([&text[done..*start], new]);
        done = start + old.len();
    }
    out + &text[done..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn redactor(values: &[&str]) -> Redactor {
        let secrets = Secrets::of([&json!(values)]);
        let unordered = vec![vec!["b: wrong".into(), "a: wrong".into()]];
        Redactor::new(&secrets, vec![("tfc-1234".into(), "<namespace>")], unordered)
    }

    #[test]
    fn a_secret_is_hidden_plain_quoted_and_in_base64() {
        let redactor = redactor(&["two\nlines", "aHVudGVyMg==", "pin"]);
        let text = r#"was "two\nlines" or dHdvCmxpbmVz, xhunter2x, pin but not spin"#;
        assert_eq!(redactor.redact(text), r#"was "<secret>" or <secret>, x<secret>x, <secret> but not spin"#);
    }

    #[rstest::rstest]
    #[case::urlencode("It%27s+p%40ss%2F%26+word%3F")]
    #[case::path("It%27s%20p@ss%2F&%20word%3F")]
    #[case::user_of_a_url("It%27s%20p%40ss%2F&%20word%3F")]
    #[case::upper("IT'S P@SS/& WORD?")]
    #[case::lower("it's p@ss/& word?")]
    #[case::yaml("It''s p@ss/& word?")]
    #[case::html("It&#39;s p@ss/&amp; word?")]
    #[case::hex("4974277320704073732f2620776f72643f")]
    fn a_secret_that_could_be_read_back_is_hidden(#[case] form: &str) {
        assert_eq!(redactor(&["It's p@ss/& word?"]).redact(&format!("db://{form}:5432")), "db://<secret>:5432");
    }

    #[test]
    fn equal_runs_read_the_same() {
        let text = "tfc-1234/x is invalid: [b: wrong, a: wrong] at 2026-01-02T03:04:05Z, resourceVersion: \"41\", 0xc000123456";
        assert_eq!(
            redactor(&[]).redact(text),
            "<namespace>/x is invalid: [a: wrong, b: wrong] at <time>, resourceVersion: \"<number>\", <address>"
        );
    }

    #[test]
    fn redaction_is_idempotent() {
        let words = [
            "secret",
            "<secret>",
            "<",
            ">",
            "1",
            "é",
            " ",
            "\n",
            "tfc-1234",
            "0xc000123456",
            "main.tf:",
            "12",
            "number",
            "nodePort=",
            "abcdefgh",
            "127.0.0.1:",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut phrase =
            |most| (0..random.usize(1..=most)).map(|_| words[random.usize(..words.len())]).collect::<String>();
        for _ in 0..1000 {
            let (secrets, text) = ([phrase(2), phrase(2)], phrase(12));
            let redactor = redactor(&[&secrets[0], &secrets[1]]);
            let once = redactor.redact(&text);
            assert_eq!(redactor.redact(&once), once, "{text:?} with {secrets:?}");
        }
    }
}
