//! Compares a sweep's results with the scenarios' `known_bugs`, and prints where they disagree.

use itertools::Itertools;
use tfconform_base::{
    Exit,
    terminal::{self, BAD, BOLD, printable},
    version::Version,
};
use tfconform_format::scenario::StepRef;
use tfconform_judge::judge::{Measurement, Observed};
use tfconform_runtime::process::quote;

use super::{
    History, order,
    ranges::{self, Outdated},
    series::Series,
};
use crate::report::Verdict;

/// How many characters of a failure are printed. The command below it shows the rest.
const EXCERPT: usize = 240;

/// Prints each disagreement, and how far the sweep has come.
pub fn audit(history: &History) -> Exit {
    let all = || history.series.values();
    let ranges = ranges::outdated(history).into_iter().map(wrong_range);
    let findings: Vec<String> = all().flat_map(disagreements).chain(ranges).collect();
    findings.iter().for_each(terminal::say);

    let measured: usize = all().map(|series| series.measured().count()).sum();
    let pending: usize = all().map(Series::pending).sum();
    let open = all().filter(|series| !order::is_settled(series)).unique_by(|series| &series.scenario.id).count();
    terminal::say(format_args!(
        "{BOLD}{measured} measured{BOLD:#}, {pending} pending; scenarios whose ranges need more runs: {open}; \
         disagreements with known_bugs: {}",
        findings.len()
    ));
    if findings.is_empty() { Exit::Clean } else { Exit::Findings }
}

fn disagreements(series: &Series) -> Vec<String> {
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
        let step = StepRef::of(*step, &scenario.steps);
        let command = format!("tfconform run {} --provider {source}@{last} --engine {engine}", quote(&scenario.path));
        format!("{head}\n{}", printable(&format!("  step {step}, {check}: {excerpt}\n  {command}")))
    };
    alike.filter(|run| matches!(run[0].0, Verdict::Fail | Verdict::Fixed)).map(describe).collect()
}

fn wrong_range(Outdated { scenario, index, claimed, measured, is_confirmed }: Outdated) -> String {
    let advice = match measured.join(", ") {
        none if none.is_empty() => "no run shows it; correct it or remove it".to_owned(),
        ranges if !is_confirmed => format!("runs so far show {ranges}; `sweep --flips-only` confirms its ends"),
        ranges => format!("runs show {ranges}; --write sets that"),
    };
    format!("{BAD}range{BAD:#} {}: known bug {} claims {claimed}, but {advice}", printable(&scenario.id), index + 1)
}
