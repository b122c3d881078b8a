//! The Markdown summary of a sweep, narrow enough to read on GitHub. For each provider it has the number of bugs by
//! release, and a folded list of the bugs. The details of each bug are left to the site.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use tfconform_base::version::Version;

use super::{Bug, Compatibility, History, compatibility, timeline::span_text};
use crate::report::{
    inline,
    text::{count, is_web_address},
};

const INTRODUCTION: &str = "\
# Compatibility

The known bugs of each provider release, as `tfconform sweep --page` counts them. For their harm and their workarounds,
run `tfconform site --out site`.

*Fixed* and *Broken* count the bugs that went and came since the last release with a result. *No result* counts the
scenarios that cannot run, or were not run. A skipped release counts only if the runs before and after it agree.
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

/// Bugs with the same releases stand together. The newest releases come first.
fn bug_list(provider: &Compatibility) -> String {
    if provider.bugs.is_empty() {
        return String::new();
    }
    let mut bugs = Vec::from_iter(&provider.bugs);
    bugs.sort_by_cached_key(|bug| {
        let failing = || bug.timeline.0.iter().filter(|(_, status)| status.fails()).map(|(release, _)| *release);
        Reverse((failing().next_back(), failing().next()))
    });
    let mut by_releases: IndexMap<String, String> = IndexMap::new();
    for bug in bugs {
        *by_releases.entry(bug.timeline.failing_releases()).or_default() += &bug_line(provider, bug);
    }
    let lists: String = by_releases.iter().map(|(releases, lines)| format!("**{releases}**\n\n{lines}\n")).collect();
    let total = count(provider.bugs.len(), "bug");
    format!("\n<details><summary>The scenarios and reports of {total}, by release</summary>\n\n{lists}</details>\n")
}

fn bug_line(provider: &Compatibility, bug: &Bug) -> String {
    let members = || bug.symptoms.iter().map(|&(scenario, index)| (&provider.scenarios[scenario], index));
    let ids = IndexSet::<_>::from_iter(members().map(|(results, _)| {
        let engine = results.only_engine().map(|engine| format!(" (only with {engine})")).unwrap_or_default();
        inline(&results.scenario.id) + &engine
    }));
    let addresses = IndexSet::<_>::from_iter(members().flat_map(|(results, index)| results.symptoms[index].links));
    let links: String = addresses.into_iter().map(|address| format!(" {}", link(address))).collect();
    format!("- {}{links}\n", Vec::from_iter(ids).join(", "))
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
    use crate::sweep::series::Series;

    #[test]
    fn releases_with_the_same_numbers_share_a_row() {
        let fixture = Series::made_up("*", "p.p.ffufp");
        let provider = Compatibility::of("a/b", &[&fixture]);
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
        assert!(bug_list(&provider).contains("**1.4.0 to 1.7.0**\n\n- a\n"));
        assert!(provider.coverage.contains("7 of 9 planned runs"));
    }

    #[test]
    fn only_web_addresses_become_links() {
        assert_eq!(link("https://example.com/issues/12"), "[#12](https://example.com/issues/12)");
        assert_eq!(link("https://example.com/a) <b>"), "https://example.com/a) &lt;b&gt;");
        assert_eq!(link("javascript:go"), "javascript:go");
    }
}
