//! Compares a sweep's results with the scenarios' `known_bugs`, and prints where they disagree.

use std::collections::HashSet;

use tfconform_base::{
    exit::Exit,
    terminal::{self, BAD, BOLD, printable},
    version::Version,
};
use tfconform_format::scenario::{Scenario, StepRef};
use tfconform_judge::judge::{Measurement, Observed};

use super::{History, order, ranges, series::Series};
use crate::report::Verdict;

/// How many characters of a failure are printed. The command below it shows the rest.
const EXCERPT: usize = 240;

/// Prints each disagreement, and how far the sweep has come.
pub fn audit(history: &History) -> Exit {
    let all: Vec<Series> = history.series().map(|(_, series)| series).collect();
    let mut findings: Vec<String> = all.iter().copied().flat_map(disagreements).collect();
    findings.extend(all.chunk_by(|a, b| a.scenario.id == b.scenario.id).flat_map(wrong_ranges));
    findings.iter().for_each(terminal::say);

    let measured: usize = all.iter().map(|series| series.measured().count()).sum();
    let pending: usize = all.iter().map(|series| series.pending()).sum();
    let open = all.iter().filter(|series| !order::is_settled(**series));
    terminal::say(format_args!(
        "{BOLD}{measured} measured{BOLD:#}, {pending} pending; scenarios whose ranges need more runs: {}; \
         disagreements with known_bugs: {}",
        HashSet::<&String>::from_iter(open.map(|series| &series.scenario.id)).len(),
        findings.len()
    ));
    if findings.is_empty() { Exit::Clean } else { Exit::Findings }
}

fn disagreements(series: Series) -> Vec<String> {
    let Series { scenario, provider, engine, .. } = series;
    let judged: Vec<_> = (series.measured().filter(|(_, found)| found.seen != Observed::Unsupported))
        .map(|(release, found)| (series.verdict(release, found), release, found))
        .collect();
    let alike = judged.chunk_by(|a, b| a.0 == b.0 && series.seen(a.2) == series.seen(b.2));
    let describe = |run: &[(Verdict, &Version, &Measurement)]| {
        let ((verdict, first, _), (_, last, found)) = (run[0], run[run.len() - 1]);
        let releases = if first == last { first.to_string() } else { format!("{first}..{last}") };
        let source = &provider.source;
        let head = format!("{BAD}{verdict}{BAD:#} {} on {source} {releases}, {engine}", printable(&scenario.id));
        let Observed::Fail { step, check, evidence } = &found.seen else { return head };
        let excerpt: String = evidence.join("; ").replace('\n', " ").chars().take(EXCERPT).collect();
        let path = scenario.path.to_string_lossy();
        let body = format!(
            "  step {}, {check}: {excerpt}\n  tfconform run {} --provider {source}@{last} --engine {engine}",
            step_name(scenario, *step),
            shlex::try_quote(&path).unwrap_or_default(),
        );
        format!("{head}\n{}", printable(&body))
    };
    alike.filter(|run| matches!(run[0].0, Verdict::Fail | Verdict::Fixed)).map(describe).collect()
}

/// Entries whose range differs from the measured one. That includes a range that covers releases which were not run.
fn wrong_ranges(all: &[Series]) -> Vec<String> {
    let scenario = all[0].scenario;
    let entries = scenario.known_bugs.iter().zip(1..).filter_map(|(bug, number)| {
        let claimed: Vec<String> = bug.version.iter().map(ToString::to_string).collect();
        let advice = match ranges::measured(bug, all).filter(|ranges| *ranges != claimed)? {
            none if none.is_empty() => "no run shows it; correct it or remove it".to_owned(),
            ranges if !ranges::are_confirmed(bug, all) => {
                format!("runs so far show {}; `sweep --flips-only` confirms its ends", ranges.join(", "))
            }
            ranges => format!("runs show {}; --write sets that", ranges.join(", ")),
        };
        let (id, claimed) = (printable(&scenario.id), claimed.join(", "));
        Some(format!("{BAD}range{BAD:#} {id}: known bug {number} claims {claimed}, but {advice}"))
    });
    entries.collect()
}

/// As `known_bugs` would name the step.
fn step_name(scenario: &Scenario, number: Option<usize>) -> String {
    let Some(number) = number else { return StepRef::FINAL.to_owned() };
    let name = scenario.steps.get(number.wrapping_sub(1)).and_then(|step| step.name());
    name.map_or_else(|| number.to_string(), str::to_owned)
}
