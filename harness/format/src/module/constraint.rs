//! Version constraints, as the engines read them.

use serde::{Deserialize, Serialize};
use tfconform_base::version::Version;

use super::Place;

/// What a line of the folder demands of a provider or of the engine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    /// A provider's source, [`Self::ENGINE`] for either engine, or `tofu` or `terraform` for one of them.
    pub program: String,
    /// Such as `~> 2.10, != 2.12.0`. `None` if the program has no release that accepts `subject`.
    pub allowed: Option<String>,
    /// The block or the argument.
    pub subject: String,
    pub place: Place,
    pub is_in_root: bool,
}

impl Constraint {
    pub const ENGINE: &str = "engine";

    pub fn allows(&self, release: &Version) -> bool {
        self.allowed.as_ref().is_some_and(|allowed| satisfies(release, allowed))
    }
}

/// A constraint that can't be read is left for the engine to report.
pub fn satisfies(release: &Version, constraints: &str) -> bool {
    let have = [release.major, release.minor, release.patch];
    constraints.split(',').all(|constraint| {
        let (operator, numbers) = constraint.split_at(constraint.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let numbers = numbers.split(['-', '+']).next().unwrap_or_default().trim().split('.');
        let Ok(written) = numbers.map(str::parse).collect::<Result<Vec<u64>, _>>() else { return true };
        let wanted = [0, 1, 2].map(|position| written.get(position).copied().unwrap_or(0));
        // After `~>`, only the last number that is written may grow, and never the first.
        let fixed = (written.len() - 1).clamp(1, 2);
        match operator.trim_end_matches('v').trim() {
            "~>" => have >= wanted && have[..fixed] == wanted[..fixed],
            ">=" => have >= wanted,
            "<=" => have <= wanted,
            ">" => have > wanted,
            "<" => have < wanted,
            "!=" => have != wanted,
            _ => have == wanted,
        }
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("~> 1.2", "1.9.0", true)]
    #[case("~>1.2", "2.0.0", false)]
    #[case("~> 1", "2.0.0", false)]
    #[case("~> 1.2.3", "1.3.0", false)]
    #[case(">= 1.0, != 1.4.0", "1.4.0", false)]
    #[case("> 2.0", "2.0.1", true)]
    #[case("<= 2.0", "2.0.1", false)]
    #[case("= v4.24", "4.24.0", true)]
    #[case("4.24.1", "4.24.1", true)]
    fn a_constraint_means_what_it_does_to_the_engine(#[case] wanted: &str, #[case] has: &str, #[case] fits: bool) {
        assert_eq!(super::satisfies(&has.parse().unwrap(), wanted), fits);
    }
}
