//! The wording that all formats share.

use std::collections::BTreeMap;

use super::{Record, Report, Verdict};
use crate::{exit::Exit, terminal::printable};

/// Follows the verdict of a cell that counts against the run for another reason than its verdict.
const CONCERN_MARK: &str = "!";

impl Verdict {
    /// A word that fits under a release's number. What needs a person is in capitals, to stand out without colour.
    pub(super) fn short(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::KnownBug => "known",
            Self::Unsupported => "n/a",
            Self::Fixed => "fixed",
            Self::Fail => "FAIL",
            Self::Error => "ERROR",
        }
    }
}

impl Record {
    /// Whether this result alone would fail the run.
    pub(super) fn counts(&self, strict: bool) -> bool {
        self.exit(strict) != Exit::Clean
    }

    fn is_marked(&self, strict: bool) -> bool {
        self.verdict < Verdict::Fail && self.counts(strict)
    }

    /// What stands in this result's cell of a grid.
    pub(super) fn cell(&self, strict: bool) -> String {
        format!("{}{}", self.verdict.short(), if self.is_marked(strict) { CONCERN_MARK } else { "" })
    }

    /// Such as `fail at step 3 (in-place); snapshot differs`.
    pub fn headline(&self) -> String {
        let place = match self.step {
            Some(Some(number)) => format!(" at step {number}"),
            Some(None) => " at the final destroy".to_owned(),
            None => String::new(),
        };
        let check = self.check.map(|check| format!(" ({check})")).unwrap_or_default();
        let concerns: String = self.concerns.iter().map(|concern| format!("; {concern}")).collect();
        format!("{}{place}{check}{concerns}", self.verdict)
    }

    /// What the scenario ran on.
    pub fn setting(&self) -> String {
        format!("{}, {}, Kubernetes {} ({})", self.provider, self.engine, self.kubernetes, self.cluster)
    }
}

impl Report {
    pub(super) fn verdicts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        for record in &self.results {
            *counts.entry(record.verdict).or_default() += 1;
        }
        counts
    }

    /// Such as `15 results: 12 pass, 3 known-bug`.
    pub fn tally(&self) -> String {
        let counts: Vec<String> = self.verdicts().iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        match self.results.len() {
            0 => "no results".to_owned(),
            1 => format!("1 result: {}", counts.join(", ")),
            all => format!("{all} results: {}", counts.join(", ")),
        }
    }

    /// The exit code as a word.
    pub(super) fn status(&self) -> &'static str {
        match self.exit() {
            Exit::Clean => "passed",
            Exit::Findings => "failed",
            Exit::Usage | Exit::Error => "incomplete",
            Exit::Interrupted => "interrupted",
        }
    }

    /// What is wrong with the run as a whole, which no single result shows.
    pub fn problems(&self) -> Vec<String> {
        let missing = self.missing.iter().map(|shard| format!("shard {shard} is missing"));
        let others = [
            (self.interrupted, "the run was interrupted, so some cells have no result"),
            (self.all_unsupported(), "nothing was judged: every result is unsupported"),
        ];
        missing.chain(others.iter().filter(|(applies, _)| *applies).map(|(_, text)| (*text).to_owned())).collect()
    }

    /// Explains those words in the cells that are not verdicts as they stand.
    pub(super) fn legend(&self) -> Option<String> {
        let verdicts = self.verdicts();
        let mut entries: Vec<String> = [Verdict::KnownBug, Verdict::Unsupported]
            .iter()
            .filter(|verdict| verdicts.contains_key(verdict))
            .map(|verdict| format!("{} = {verdict}", verdict.short()))
            .collect();
        if self.results.iter().any(|record| record.is_marked(self.strict)) {
            entries.push(format!("{CONCERN_MARK} = fails the run all the same"));
        }
        (!entries.is_empty()).then(|| entries.join(", "))
    }
}

/// Someone else's text, with every character that a document cannot hold spelled out. XML has no way at all to write
/// a control character, U+FFFE or U+FFFF.
pub(super) fn text(text: &str) -> String {
    printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// The same, for a place where a line break would end a heading or a table's row.
pub(super) fn line(line: &str) -> String {
    text(line).split_whitespace().collect::<Vec<_>>().join(" ")
}
