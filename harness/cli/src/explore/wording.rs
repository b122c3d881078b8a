//! How a case failed, with the names and values taken out, so that repeats of one fault look the same.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::{Regex, regex};

/// What stands for a name or a value, in the order in which they are taken out.
static PARTICULARS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r#""(?:[^"\\]|\\.)*""#,
        // A value as our `live` check prints it.
        r"(?:\{\}|\[\]|\btrue\b|\bfalse\b)",
        // The innermost brackets, with the constructor or the path in front of them.
        r"[\w.]+\([^()]*\)|[\w.]*\{[^{}]*\}|[\w.]*\[[^\[\]\s]*\]",
        r"[\w/-]*(?:\.[\w/-]+)+",
        r"\b\d\w*",
        r"[\w-]*_[\w-]*(?:,? ?_)*",
    ]
    .map(|pattern| Regex::new(pattern).expect("valid"))
});

/// An error's own words, on one line. They are sorted, since errors and their causes come in varying order and number.
pub fn wording(message: &str, kind: &str) -> String {
    let clause_end = regex!(r"[:,.;](?:\s|$)|[\n\[\]]");
    let mut text = message.to_owned();
    for particular in PARTICULARS.iter() {
        while let Some(next) = Some(particular.replace_all(&text, "_")).filter(|next| *next != text) {
            text = next.into_owned();
        }
    }
    let is_general = |word: &&str| *word != "_" && !word.eq_ignore_ascii_case(kind);
    let clause = |clause: &str| clause.split_whitespace().filter(is_general).collect::<Vec<_>>().join(" ");
    // A single word is a field's name more often than not.
    let clauses: BTreeSet<String> = clause_end.split(&text).map(clause).filter(|clause| clause.contains(' ')).collect();
    Vec::from_iter(clauses).join("; ")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(
        r#"Pod.apps "a" is invalid: spec.env[0].valueFrom: Invalid value: "": may not be specified"#,
        r#"Job.batch "b" is invalid: [env[1].x: Invalid value: 2: may not be specified, y: Invalid value: "c": may not be specified]"#
    )]
    #[case(
        r#"new value: .object.env: was cty.ListValEmpty(cty.Object(map[string]cty.Type{"a":cty.String})), but now null."#,
        r#"new value: .object.data["a b"]: was cty.StringVal("(x"), but now null."#
    )]
    #[case(
        r#"pod: spec.a is "x", but a plain client would not have it"#,
        r#"job: rules[0].b is true, but a plain client would not have it"#
    )]
    fn names_and_values_make_no_difference(#[case] of_a_pod: &str, #[case] of_a_job: &str) {
        assert_eq!(wording(of_a_pod, "Pod"), wording(of_a_job, "Job"));
    }

    #[rstest]
    #[case(r#".a: was cty.StringVal(""), but now null."#, r#".a: was null, but now cty.StringVal("")."#)]
    #[case("a.b is 1, but a plain client would not have it", "a.b is missing; a plain client would make it 1")]
    #[case("spec.a: Invalid value: 1: must be odd", "spec.a: Invalid value: 1: must be even")]
    fn other_words_do(#[case] one: &str, #[case] other: &str) {
        assert_ne!(wording(one, "Pod"), wording(other, "Pod"));
    }
}
