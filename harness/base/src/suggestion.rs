//! Suggestions for a mistyped name or release. Each function takes what the user typed and the valid choices, and
//! gives words to add to the error message. It gives none when no choice is near enough to help.

use regex::{Captures, regex};

use crate::version::{Range, Version};

/// The choice that takes the fewest edits, if that is at most one edit for every three letters. Case is ignored.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let most_edits = typed.chars().count().div_ceil(3);
    let scored = choices.into_iter().map(|choice| (strsim::osa_distance(&typed, &choice.to_lowercase()), choice));
    scored.filter(|(edits, _)| *edits <= most_edits).min().map(|(_, choice)| choice)
}

/// Such as ` (did you mean "import"?)`, to follow the mistyped name.
pub fn for_name<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, choices).map(|choice| format!(" (did you mean \"{choice}\"?)")).unwrap_or_default()
}

/// Such as ` (the nearest is 2.38.0)`, to follow a release or a range that does not exist.
pub fn for_release(wanted: &Range, releases: &[Version]) -> String {
    let nearest = wanted.comparators().first().and_then(|typed| {
        // A number that was left out, or is too high, should lead to the newest release of its line.
        let (minor, patch) = (typed.minor.unwrap_or(u64::MAX), typed.patch.unwrap_or(u64::MAX));
        let (older, newer): (Vec<_>, Vec<_>) = releases
            .iter()
            .partition(|release| (release.major, release.minor, release.patch) <= (typed.major, minor, patch));
        let neighbours = older.into_iter().max().into_iter().chain(newer.into_iter().min());
        neighbours.min_by_key(|release| (release.major.abs_diff(typed.major), release.minor.abs_diff(minor)))
    });
    nearest.map(|release| format!(" (the nearest is {release})")).unwrap_or_default()
}

/// serde's message about an unknown key or value, with the nearest known one added. Any other message is unchanged.
pub fn with_nearest_key(message: &str) -> String {
    let add = |found: &Captures| match nearest(&found[2], found[3].split('`').skip(1).step_by(2)) {
        Some(key) => format!("{} (did you mean `{key}`?){}", &found[1], &found[3]),
        None => found[0].to_owned(),
    };
    // How serde names a key or a value that it does not know, and then those that it knows.
    let unknown_key = regex!(r"(unknown (?:field|variant) `([^`]*)`)(, expected .*)");
    unknown_key.replace(message, add).into_owned()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::swapped_letters("improt", Some("import"))]
    #[case::capitals("SMOKE", Some("smoke"))]
    #[case::the_nearer_of_two("repor", Some("report"))]
    #[case::nothing_like_it("gateway", None)]
    #[case::empty("", None)]
    fn only_a_near_name_is_suggested(#[case] typed: &str, #[case] expected: Option<&str>) {
        assert_eq!(nearest(typed, ["import", "report", "smoke"]), expected);
    }

    #[rstest]
    #[case("2.9.1", "2.9.0")]
    #[case("2.36.0", "2.37.0")]
    #[case("2.99.0", "2.37.1")]
    #[case("3.10", "3.1.0")]
    #[case(">=4", "3.1.0")]
    #[case("0.5.0", "2.9.0")]
    fn releases_are_near_by_their_numbers(#[case] typed: &str, #[case] expected: &str) {
        let releases = ["2.9.0", "2.37.0", "2.37.1", "3.0.0", "3.1.0"].map(|release| release.parse().unwrap());
        assert_eq!(for_release(&typed.parse().unwrap(), &releases), format!(" (the nearest is {expected})"));
    }
}
