//! Versions and ranges, as people type them.

use std::str::FromStr;

use parse_display::Display;
use schemars::JsonSchema;
pub use semver::Version;
use semver::{Op, VersionReq};
use serde_with::DeserializeFromStr;

/// What a binary given by path counts as, unless the user names its version.
pub const NEWER_THAN_ALL: Version = Version::new(u64::MAX, 0, 0);

/// Reads one release: `2.11.0` or `v2.11.0`.
pub fn release(text: &str) -> Result<Version, String> {
    Version::parse(text.trim().trim_start_matches('v'))
        .map_err(|_| format!("\"{text}\" is not a release; write all three numbers, as in 2.11.0"))
}

/// A set of versions. Unlike in Cargo a bare version is exact: `2.11.0` is that release and `1.30` that minor.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Display, DeserializeFromStr, JsonSchema)]
#[display("{text}")]
#[schemars(with = "String", extend("type" = ["string", "number"]))]
#[schemars(description = r#"A release (2.11.0), a minor (1.30), comparisons (">=2.9.0, <2.12.0") or 2.9.0..2.11.0."#)]
pub struct Range {
    text: String,
    requirement: VersionReq,
}

impl Range {
    pub fn any() -> Self {
        Self { text: "*".into(), requirement: VersionReq::STAR }
    }

    pub fn exactly(version: &Version) -> Self {
        version.to_string().parse().expect("a version is a range")
    }

    /// Suffixes do not count: a cloud's `1.30.4-eks-a737599` is a 1.30, and `1.12.0-dev` is at least 1.5.
    pub fn contains(&self, version: &Version) -> bool {
        self.requirement.matches(version)
            || self.requirement.matches(&Version::new(version.major, version.minor, version.patch))
    }

    pub fn comparators(&self) -> &[semver::Comparator] {
        &self.requirement.comparators
    }

    /// The one release that this range names, if it names just one.
    pub fn single(&self) -> Option<Version> {
        match self.requirement.comparators.as_slice() {
            [only] if only.op == Op::Exact => {
                Some(Version { pre: only.pre.clone(), ..Version::new(only.major, only.minor?, only.patch?) })
            }
            _ => None,
        }
    }
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || {
            format!("\"{text}\" is not a version or a range; write 2.11.0, 1.30, \">=2.9.0, <2.12.0\" or 2.9.0..2.11.0")
        };
        let spelled = match text.split_once("..") {
            Some((from, to)) => format!(">={from}, <={to}"),
            None => text.to_owned(),
        };
        let mut comparators = Vec::new();
        let mut operator = String::new();
        for word in spelled.split([',', ' ']).filter(|word| !word.is_empty()) {
            let number = word.trim_start_matches(['<', '>', '=', '~', '^']);
            operator.push_str(&word[..word.len() - number.len()]);
            if !number.is_empty() {
                let implied = if operator.is_empty() && number != "*" { "=" } else { "" };
                let operator = std::mem::take(&mut operator);
                comparators.push(format!("{implied}{operator}{}", number.trim_start_matches('v')));
            }
        }
        if !operator.is_empty() {
            return Err(invalid());
        }
        let requirement = VersionReq::parse(&comparators.join(", ")).map_err(|_| invalid())?;
        Ok(Self { text: text.trim().trim_start_matches('v').to_owned(), requirement })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("2.11.0", "2.11.0", true)]
    #[case("2.11.0", "2.11.1", false)]
    #[case("v2.11.0", "2.11.0", true)]
    #[case("1.30", "1.30.3", true)]
    #[case("1.30", "1.3.0", false)]
    #[case("1.30", "1.31.0", false)]
    #[case("1.30", "1.30.4-eks-a737599", true)]
    #[case(">=2.9.0, <2.12.0", "2.11.0", true)]
    #[case(">= v2.9.0 < 2.12.0", "2.12.0", false)]
    #[case("2.8.0..2.12.0", "2.12.0", true)]
    #[case("2.8.0..2.12.0", "2.12.1", false)]
    #[case("*", "0.1.0", true)]
    fn a_range_means_what_it_says(#[case] range: Range, #[case] version: Version, #[case] inside: bool) {
        assert_eq!(range.contains(&version), inside);
    }

    #[test]
    fn a_path_binary_is_only_in_ranges_with_no_end() {
        let holds = |range: &str| range.parse::<Range>().unwrap().contains(&NEWER_THAN_ALL);
        assert!(holds(">=2.12.0"));
        assert!(!holds("<=3.1.0"));
        assert!(!holds("3.1.0"));
    }

    #[rstest]
    fn nonsense_is_refused(#[values("", "latest", ">=", "1..", "1.2.3.4", "1.0 <")] text: &str) {
        assert!(text.parse::<Range>().unwrap_err().contains("not a version or a range"));
    }
}
