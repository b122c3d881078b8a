//! What `run` shows: a line for each result as it comes, the story of each that needs attention, and a summary.

use std::{collections::BTreeMap, time::Duration};

use anstyle::Style;
use indicatif::ProgressBar;

use crate::{
    exit::Exit,
    report::{self, Concern, Record, Report, Verdict},
    runner::Cell,
    terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, printable, say},
};

pub struct Console {
    progress: ProgressBar,
    strict: bool,
    /// Whether the cells differ in more than their scenario.
    is_matrix: bool,
}

impl Console {
    pub fn new(cells: &[Cell], strict: bool) -> Self {
        let is_matrix = cells.iter().skip(1).any(|cell| cell.scenario.id == cells[0].scenario.id);
        if let (Some(first), false) = (cells.first(), is_matrix) {
            say(format_args!("{DIM}running {} on {}{DIM:#}", count(cells.len(), "scenario"), first.engine));
        }
        Self { progress: terminal::progress(cells.len()), strict, is_matrix }
    }

    pub fn result(&self, record: &Record) {
        let style = style(record.verdict);
        let setting = if self.is_matrix { setting(record) } else { record.provider.to_string() };
        let reason = match (record.step, record.check, record.verdict) {
            (Some(step), Some(check), _) => {
                Some(format!("{}: {check}", step.map_or("final destroy".into(), |number| format!("step {number}"))))
            }
            (.., Verdict::Unsupported) => {
                record.message.as_deref().and_then(|reason| reason.lines().next()).map(str::to_owned)
            }
            _ => None,
        };
        let shown =
            record.concerns.iter().filter(|concern| self.strict || **concern != Concern::UnexplainedUnsupported);
        let remarks: Vec<String> = reason.into_iter().chain(shown.map(Concern::to_string)).collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", printable(&remarks.join("; "))) };
        let (verdict, id) = (record.verdict.to_string(), printable(&record.scenario));
        say(format_args!(
            "{style}{verdict:>11}{style:#} {DIM}{:>5.1}s{DIM:#} {BOLD}{id}{BOLD:#} {DIM}{setting}{DIM:#}{remarks}",
            record.seconds
        ));
        record.notes.iter().for_each(|note| say(indented(note, 19)));
        self.progress.inc(1);
    }
}

pub fn summary(report: &Report, elapsed: Duration) {
    // One broken cluster is the error of every cell, and needs telling once.
    let mut errors = std::collections::HashSet::new();
    for record in &report.results {
        let is_repeat = record.verdict == Verdict::Error && !errors.insert(&record.message);
        if !is_repeat
            && (record.exit(report.strict) != Exit::Clean || record.diff.is_some() || record.verdict == Verdict::Fixed)
        {
            story(record);
        }
    }
    report::grid(report).into_iter().for_each(|grid| say(format_args!("\n{grid}")));
    let mut counts = BTreeMap::new();
    report.results.iter().for_each(|record| *counts.entry(record.verdict).or_insert(0) += 1);
    let mut parts: Vec<String> =
        counts.iter().map(|(verdict, count)| format!("{0}{count} {verdict}{0:#}", style(*verdict))).collect();
    let differing = report.results.iter().filter(|record| record.diff.is_some()).count();
    parts.extend((differing > 0).then(|| format!("{NOTABLE}{differing} with a changed transcript{NOTABLE:#}")));
    parts.extend(report.interrupted.then(|| format!("{BAD}interrupted{BAD:#}")));
    let parts = if parts.is_empty() { "nothing to run".to_owned() } else { parts.join(", ") };
    say(format_args!(
        "\n{BOLD}{}{BOLD:#} in {:.1}s: {parts}",
        count(report.results.len(), "result"),
        elapsed.as_secs_f64()
    ));
    if report.all_unsupported() {
        terminal::error("everything selected is unsupported here, so nothing was judged");
    }
}

fn story(record: &Record) {
    let style = style(record.verdict);
    say(format_args!(
        "\n{style}--- {}{style:#} {BOLD}{}{BOLD:#} on {}",
        record.verdict,
        printable(&record.scenario),
        setting(record)
    ));
    say(indented(&record.description, 4));
    let transcript = Some(&record.transcript).filter(|_| matches!(record.verdict, Verdict::Fail | Verdict::Error));
    let cause = record.message.as_ref().filter(|_| record.check.is_none());
    for text in [transcript, record.diff.as_ref(), cause].into_iter().flatten().filter(|text| !text.is_empty()) {
        say(format_args!("\n{}", indented(text, 4)));
    }
    if record.verdict == Verdict::Fixed {
        say(
            "\n    It passes, although `known_bugs` says that it fails here. End that entry's range before this release.",
        );
    }
    if record.concerns.contains(&Concern::SnapshotMissing) {
        say("\n    There is no snapshot for this combination. --update records one.");
    }
    say(format_args!("\n    {DIM}to repeat:{DIM:#} {}", printable(&record.repeat)));
}

/// Says how to end what `--keep` has left. The folder holds the clusters' files, so it goes last.
pub fn kept(mut commands: Vec<String>) {
    commands.sort_by_key(|command| command.starts_with("rm "));
    commands.dedup();
    if !commands.is_empty() {
        say(format_args!("\nThe cluster and the folders are kept. To end them:\n    {}", commands.join(" && ")));
    }
}

fn setting(record: &Record) -> String {
    printable(&format!("{}, {}, Kubernetes {}", record.provider, record.engine, record.kubernetes))
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => GOOD,
        Verdict::KnownBug | Verdict::Fixed => NOTABLE,
        Verdict::Unsupported => DIM,
        Verdict::Fail | Verdict::Error => BAD,
    }
}

fn indented(text: &str, width: usize) -> String {
    printable(text).lines().map(|line| format!("{:width$}{line}", "")).collect::<Vec<_>>().join("\n")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
