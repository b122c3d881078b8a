//! Writing measured ranges into scenario files, leaving every other byte as its author wrote it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tfconform_base::{Error, Result, json::FieldPath, output, terminal};
use tfconform_format::yaml;

use super::{
    History,
    ranges::{self, Outdated},
};

/// The key `version`, and then its value: quoted, a list in either style, or bare.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let item = r#"(?:"[^"]*"|'[^']*'|v?[<=~^\d][\w.<>=~^, -]*\d|\d)"#;
    let value = format!(r"[ \t]*{item}|\s*\[[^\]]*\]|(?:\s+-[ \t]+{item})+");
    Regex::new(&format!(r#"^["']?version["']?[ \t]*:({value})"#)).expect("a valid pattern")
});

/// Sets the `version` of each known bug that confirmed runs show. It adds no entry: that takes a person, who has read the
/// failure and found it to be the provider's fault.
pub fn rewrite(history: &History) -> Result<()> {
    let all = ranges::outdated(history).into_iter().filter(|entry| entry.is_confirmed && !entry.measured.is_empty());
    for Outdated { scenario, index, claimed, measured, .. } in all {
        let (path, listed, number) = (scenario.path.display(), measured.join(", "), index + 1);
        let old = yaml::read(&scenario.path)?;
        let text = with_ranges(&old, index, &measured).ok_or_else(|| {
            Error::Usage(format!("{path}: cannot edit the `version` of known bug {number}; set it to {listed}"))
        })?;
        output::update(&scenario.path, &text, |now| now == old)?;
        terminal::say(format_args!("{path}: {claimed} becomes {listed}"));
    }
    Ok(())
}

fn with_ranges(text: &str, index: usize, ranges: &[String]) -> Option<String> {
    let key = FieldPath::default().key("known_bugs").index(index).key("version");
    let yaml::Position(line, column) = yaml::document(text).ok()?.position(&key);
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let start = line_start + text[line_start..].char_indices().nth(column - 1)?.0;
    let old = VERSION.captures(&text[start..])?.get(1)?.range();

    let quoted: Vec<String> = ranges.iter().map(|range| format!("\"{range}\"")).collect();
    let new = if let [only] = quoted.as_slice() { only.clone() } else { format!("[{}]", quoted.join(", ")) };
    let edited = format!("{} {new}{}", &text[..start + old.start], &text[start + old.end..]);

    // A regular expression can misread YAML, so the edited text is parsed to check it.
    let mut document = yaml::document(&edited).ok()?;
    document.keep_text(&["known_bugs", "*"]);
    let written = document.get("known_bugs")?.to_json().ok()?[index]["version"].clone();
    (written == serde_json::from_str::<Value>(&new).ok()?).then_some(edited)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::quoted("- version: '>=2.0.0' # née 1\r\n  step: 1", "- version: @ # née 1\r\n  step: 1")]
    #[case::bare("- version: 2.0.0..2.1.0\n  step: 1", "- version: @\n  step: 1")]
    #[case::flow("- {step: é, version: 2.0.0, check: live}", "- {step: é, version: @, check: live}")]
    #[case::list("- version: [2.0.0,\n    2.1.0]", "- version: @")]
    #[case::block_list("- version:\n  - 2.0.0\n  - '>=2.2'\n- version: 1", "- version: @\n- version: 1")]
    fn only_the_value_changes(#[case] before: &str, #[case] after: &str) {
        let edited = with_ranges(&format!("known_bugs:\n{before}"), 0, &["1.0.0".into(), ">=3.0.0".into()]);
        assert_eq!(edited.unwrap(), format!("known_bugs:\n{}", after.replace('@', r#"["1.0.0", ">=3.0.0"]"#)));
    }

    #[test]
    fn an_alias_is_left_to_its_author() {
        assert_eq!(with_ranges("a: &a 2.0.0\nknown_bugs: [{version: *a}]", 0, &["1.0.0".into()]), None);
    }
}
