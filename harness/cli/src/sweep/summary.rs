//! The Markdown summary of a sweep, narrow enough to read on GitHub. For each provider it has the number of bugs by
//! release, and a folded list of the bugs. The details of each bug are left to the site.

use indexmap::IndexSet;
use tfconform_base::version::Version;

use super::{Bug, Compatibility, History, compatibility, timeline::span_text};
use crate::report::{
    inline,
    text::{count, is_web_address},
};

const INTRODUCTION: &str = "\
# Compatibility

How many known bugs each provider release has. `tfconform sweep --page` writes this page from the results of runs.
To look up a resource, an upgrade or an error message, run `tfconform site --out site` and open `site/index.html`.

| Column | The number of |
|---|---|
| Bugs | bugs that this release has. Scenarios with the same report, or the same crash, count as one. |
| Fixed | bugs that it lacks, and that the last release with a result had. |
| Broken | bugs that it has, and that the last release with a result lacked. |
| No result | scenarios that cannot run on it, or were not run on it. |

A release that was skipped counts as passing or failing only if the runs before and after it agree.
";

pub fn summary(history: &History) -> String {
    compatibility(history).iter().fold(INTRODUCTION.to_owned(), |page, provider| {
        let (source, coverage) = (inline(provider.source), &provider.coverage);
        format!("{page}\n## {source}\n\n{coverage}\n\n{}{}", release_table(provider), bug_list(provider))
    })
}

#[derive(PartialEq)]
struct Counts {
    bugs: usize,
    fixed: usize,
    broken: usize,
    without_result: usize,
}

fn counts(provider: &Compatibility, release: &Version) -> Counts {
    let mut counts = Counts { bugs: 0, fixed: 0, broken: 0, without_result: provider.without_result(release) };
    for Bug { timeline, .. } in &provider.bugs {
        let earlier = timeline.0.range::<&Version, _>(..release).map(|(_, status)| *status);
        let (before, now) = (earlier.rev().find(|status| status.fails() || status.passes()), timeline.at(release));
        counts.bugs += usize::from(now.fails());
        counts.fixed += usize::from(now.passes() && before.is_some_and(|before| before.fails()));
        counts.broken += usize::from(now.fails() && before.is_some_and(|before| before.passes()));
    }
    counts
}

/// Newest first. A release that changes no number shares the row of the one before it.
fn release_table(provider: &Compatibility) -> String {
    let all: Vec<_> = provider.axis.releases.iter().map(|release| (*release, counts(provider, release))).collect();
    let spans = all.chunk_by(|(_, older), (_, newer)| *newer == Counts { fixed: 0, broken: 0, ..*older });
    let row = |span: &[(&Version, Counts)]| {
        let (first, Counts { bugs, fixed, broken, without_result }) = &span[0];
        let blank_if_zero = |number: &usize| if *number == 0 { String::new() } else { number.to_string() };
        // Otherwise a release on which almost nothing runs would look like the best one.
        let warning = match provider.axis.what_is_broken(first) {
            Some(broken) => format!(" (**{}**)", inline(&broken)),
            None if without_result * 2 > provider.scenarios.len() => " (mostly untested)".into(),
            None => String::new(),
        };
        let others = [fixed, broken, without_result].map(blank_if_zero).join(" | ");
        format!("| {}{warning} | {bugs} | {others} |\n", span_text(first, span[span.len() - 1].0))
    };
    let rows: String = spans.rev().map(row).collect();
    format!("| Releases | Bugs | Fixed | Broken | No result |\n|---|--:|--:|--:|--:|\n{rows}")
}

fn bug_list(provider: &Compatibility) -> String {
    if provider.bugs.is_empty() {
        return String::new();
    }
    let row = |bug: &Bug| {
        let members = || bug.symptoms.iter().map(|&(scenario, index)| (&provider.scenarios[scenario], index));
        let ids = IndexSet::<_>::from_iter(members().map(|(results, _)| {
            let engine = results.only_engine().map(|engine| format!(" (only with {engine})")).unwrap_or_default();
            inline(&results.scenario.id) + &engine
        }));
        let links = members().flat_map(|(results, index)| results.symptoms[index].links).map(|address| link(address));
        let [ids, links] =
            [(ids, ", "), (links.collect(), " ")].map(|(texts, between)| Vec::from_iter(texts).join(between));
        format!("| {ids} | {} | {links} |\n", bug.timeline.failing_releases())
    };
    format!(
        "\n<details><summary>The releases that have each bug ({})</summary>\n\n\
         | Scenarios | Fails on | Reports |\n|---|---|---|\n{}\n</details>\n",
        count(provider.bugs.len(), "bug"),
        provider.bugs.iter().map(row).collect::<String>()
    )
}

/// A link that shows the report's number. Anything but a plain web address stays text.
fn link(address: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@=&%+".contains(c);
    if !is_web_address(address) || !address.chars().all(is_plain) {
        return inline(address);
    }
    let number = address.rsplit('/').next().and_then(|last| last.parse::<u64>().ok());
    format!("[{}]({address})", number.map_or("link".to_owned(), |number| format!("#{number}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::fixture::Fixture;

    #[test]
    fn releases_with_the_same_numbers_share_a_row() {
        let fixture = Fixture::new("*", "p.p.ffufp");
        let provider = Compatibility::of("a/b", &[fixture.series()]);
        assert_eq!(
            Vec::from_iter(release_table(&provider).lines().skip(2)),
            [
                "| 1.8.0 | 0 | 1 |  |  |",
                "| 1.7.0 | 1 |  |  |  |",
                "| 1.6.0 (mostly untested) | 0 |  |  | 1 |",
                "| 1.4.0 to 1.5.0 | 1 |  | 1 |  |",
                "| 1.3.0 (mostly untested) | 0 |  |  | 1 |",
                "| 1.0.0 to 1.2.0 | 0 |  |  |  |",
            ]
        );
        assert!(bug_list(&provider).contains("| a | 1.4.0 to 1.7.0 |  |"));
        assert!(provider.coverage.contains("7 of 9 planned runs"));
    }

    #[test]
    fn only_web_addresses_become_links() {
        assert_eq!(link("https://example.com/issues/12"), "[#12](https://example.com/issues/12)");
        assert_eq!(link("https://example.com/a) <b>"), "https://example.com/a) &lt;b&gt;");
        assert_eq!(link("javascript:go"), "javascript:go");
    }
}
