//! The compatibility page: for each scenario, the releases that pass and those that do not.

use std::collections::{BTreeMap, BTreeSet};

use super::{History, series::Series};
use crate::{
    report::{Verdict, inline},
    scenario::{EngineName, KnownBug},
    version::Version,
};

const INTRODUCTION: &str = "\
# Compatibility

Which releases of each provider pass each scenario. `tfconform sweep --page` writes this page from the results of runs.

Find your release in a row. In `2.9.0–2.11.0` both ends were run, and no run between them had another \
result. **Run** says how many of the row's releases were run; where that is not all, one inside a span may differ \
unseen, and one between two spans is unknown. Releases that a scenario's `requires` rules out are not counted. \
A failure names its check, and is one of the scenario's `known_bugs` unless it is marked as unexplained.
";

pub fn page(history: &History) -> String {
    let mut tables: BTreeMap<(&str, EngineName), Vec<Series>> = BTreeMap::new();
    for (key, series) in history.series().filter(|(_, series)| series.measured().next().is_some()) {
        tables.entry((&key.provider, key.engine)).or_default().push(series);
    }
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.iter().map(|row| row.releases.len()).sum::<usize>()));
    tables
        .iter()
        .fold(INTRODUCTION.to_owned(), |page, ((provider, engine), rows)| page + &table(provider, *engine, rows))
}

fn table(provider: &str, engine: EngineName, rows: &[Series]) -> String {
    let measurements = || rows.iter().flat_map(|series| series.measured()).map(|(_, found)| found);
    let list = |versions: BTreeSet<&Version>| Vec::from_iter(versions.iter().map(ToString::to_string)).join(", ");
    let engines = list(measurements().map(|found| &found.engine_version).collect());
    let kubernetes = list(measurements().map(|found| &found.kubernetes).collect());
    let (run, all) = (measurements().count(), rows.iter().map(|series| series.releases.len()).sum::<usize>());
    let head = format!(
        "\n## {} under {engine}\n\n{run} of {all} runs made, with {engine} {engines} on Kubernetes {kubernetes}.\n\n\
         | Scenario | A correct provider | Passes | Fails | Unsupported | Run |\n|---|---|---|---|---|---|\n",
        inline(provider)
    );
    rows.iter().fold(head, |table, series| table + &row(*series))
}

fn row(series: Series) -> String {
    let judge = |(release, found)| {
        let (verdict, bug) = series.verdict(release, found);
        (release, if verdict == Verdict::Fixed { Verdict::Pass } else { verdict }, bug.map(|bug: &KnownBug| bug.check))
    };
    let judged: Vec<_> = series.measured().map(judge).collect();
    let (mut passes, mut fails, mut unsupported) = (Vec::new(), Vec::new(), Vec::new());
    for run in judged.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
        let ((first, verdict, check), (last, ..)) = (run[0], run[run.len() - 1]);
        let span = if first == last { first.to_string() } else { format!("{first}–{last}") };
        match (verdict, check) {
            (Verdict::Pass, _) => passes.push(span),
            (Verdict::Unsupported, _) => unsupported.push(span),
            (_, Some(check)) => fails.push(format!("**{span}** ({check})")),
            (_, None) => fails.push(format!("**{span}** (unexplained)")),
        }
    }
    let scenario = series.scenario;
    let links: String = scenario.links.iter().map(|url| format!(" {}", link(url))).collect();
    let cells = [
        inline(&scenario.id),
        inline(&scenario.description) + &links,
        passes.join(", "),
        fails.join(", "),
        unsupported.join(", "),
        format!("{}/{}", judged.len(), series.releases.len()),
    ];
    format!("| {} |\n", cells.join(" | "))
}

/// A link that shows the report's number. What is not plainly a web address stays text.
fn link(url: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@=&%+".contains(c);
    if !["https://", "http://"].iter().any(|scheme| url.starts_with(scheme)) || !url.chars().all(is_plain) {
        return inline(url);
    }
    let number = url.rsplit('/').next().and_then(|last| last.parse::<u64>().ok());
    format!("[{}]({url})", number.map_or("link".to_owned(), |number| format!("#{number}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::fixture::Fixture;

    #[test]
    fn a_row_shows_spans_of_what_was_run() {
        let expected = "| a | A \\| b | 1.0.0–1.2.0, 1.8.0 | **1.4.0–1.5.0** (succeeds), **1.7.0** (unexplained) | 1.6.0 | 7/9 |\n";
        assert_eq!(row(Fixture::new("*", "p.p.ffuop").series()), expected);
    }

    #[test]
    fn only_web_addresses_become_links() {
        assert_eq!(link("https://example.com/issues/12"), "[#12](https://example.com/issues/12)");
        assert_eq!(link("https://example.com/a) <b>"), "https://example.com/a) &lt;b&gt;");
        assert_eq!(link("javascript:go"), "javascript:go");
    }
}
