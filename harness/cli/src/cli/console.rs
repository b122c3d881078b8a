//! What `run` and `report` print: a line for each result as it comes, the details of each result that needs
//! attention, and a summary.

use std::{collections::HashSet, time::Duration};

use indicatif::ProgressBar;
use itertools::Itertools;
use tfconform_base::terminal::{self, BAD, BOLD, DIM, NOTABLE, printable, say};
use tfconform_runtime::runner::Cell;

use crate::report::{
    self, Concern, Record, Report, Verdict,
    text::{count, one_line},
    wording::{self, style},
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
        let setting = if self.is_matrix { ran_on(record) } else { record.provider.to_string() };
        let unsupported = record.message.as_deref().filter(|_| record.verdict == Verdict::Unsupported);
        let reason =
            wording::failure(record).or(unsupported.and_then(|reason| Some(reason.lines().next()?.to_owned())));
        let shown =
            record.concerns.iter().filter(|concern| self.strict || **concern != Concern::UnexplainedUnsupported);
        let remarks: Vec<String> = reason.into_iter().chain(shown.map(Concern::to_string)).collect();
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", printable(&remarks.join("; "))) };
        let (verdict, id) = (record.verdict.to_string(), printable(&record.scenario));
        say(format_args!(
            "{style}{verdict:>11}{style:#} {DIM}{:>5.1}s{DIM:#} {BOLD}{id}{BOLD:#} {DIM}{setting}{DIM:#}{remarks}",
            record.seconds
        ));
        print_notes(record, 19);
        self.progress.inc(1);
    }
}

/// Prints the results that need attention in full (with `verbose`, all of them), then the grid and the totals.
pub fn summary(report: &Report, elapsed: Duration, verbose: bool) {
    // A broken cluster gives every cell the same error, which is printed once.
    let mut errors = HashSet::new();
    for record in &report.results {
        let is_repeat = record.verdict == Verdict::Error && !errors.insert(&record.message);
        if verbose || (!is_repeat && needs_attention(record, report.strict)) {
            in_full(record, report.strict, verbose);
        }
    }
    report::grid(report).into_iter().for_each(|grid| say(format_args!("\n{grid}")));
    let mut parts: Vec<String> = wording::verdict_counts(report)
        .iter()
        .map(|(verdict, count)| format!("{0}{count} {verdict}{0:#}", style(*verdict)))
        .collect();
    let differing = report.results.iter().filter(|record| record.diff.is_some()).count();
    parts.extend((differing > 0).then(|| format!("{NOTABLE}{differing} with a changed transcript{NOTABLE:#}")));
    parts.extend(report.interrupted.then(|| format!("{BAD}interrupted{BAD:#}")));
    let parts = if parts.is_empty() { "nothing to run".to_owned() } else { parts.join(", ") };
    let results = count(report.results.len(), "result");
    say(format_args!("\n{BOLD}{results}{BOLD:#} in {:.1}s: {parts}", elapsed.as_secs_f64()));
    explain_known_bugs(report);
    if report.all_unsupported() {
        terminal::error("everything selected is unsupported here, so nothing was judged");
    }
}

pub fn explain_known_bugs(report: &Report) {
    if report.results.iter().any(|record| record.verdict == Verdict::KnownBug) {
        say(wording::KNOWN_BUG_MEANING);
    }
}

fn needs_attention(record: &Record, strict: bool) -> bool {
    wording::fails_run(record, strict) || record.diff.is_some() || record.verdict == Verdict::Fixed
}

/// What is wrong, then the evidence, and last the command to look further.
fn in_full(record: &Record, strict: bool, verbose: bool) {
    let wrong = wording::what_is_wrong(record, strict);
    say(format_args!("\n{}", heading(record, wrong.as_deref())));
    say(indented(&format!("expected: {}", one_line(&record.description)), 4));
    say(indented(&format!("ran on:   {}", ran_on(record)), 4));
    record.workaround.iter().for_each(|text| say(indented(&format!("workaround: {}", one_line(text)), 4)));
    print_notes(record, 4);

    let has_failed = matches!(record.verdict, Verdict::Fail | Verdict::Error);
    let transcript = Some(&record.transcript).filter(|_| verbose || has_failed);
    let is_quoted = |message: &str| wrong.as_ref().is_some_and(|sentence| sentence.ends_with(message));
    let cause = record.message.as_ref().filter(|message| record.check.is_none() && !is_quoted(message));
    for text in [transcript, record.diff.as_ref(), cause].into_iter().flatten().filter(|text| !text.is_empty()) {
        say(format_args!("\n{}", indented(text, 4)));
    }
    if record.verdict == Verdict::Fixed {
        say("\n    The bug is gone. End that entry's range before this release.");
    }
    if strict && record.concerns.contains(&Concern::SnapshotMissing) {
        say("\n    There is no snapshot for this provider, engine and Kubernetes version. --update records one.");
    }
    if wrong.is_some() && record.verdict != Verdict::Unsupported || needs_attention(record, strict) {
        say("");
        print_trace_command(record);
    }
}

/// A result in a few lines, if it fails the run or has notes.
pub fn brief(record: &Record, strict: bool) {
    let fails_run = wording::fails_run(record, strict);
    if !fails_run && record.notes.is_empty() {
        return;
    }
    say(heading(record, wording::what_is_wrong(record, strict).filter(|_| fails_run).as_deref()));
    say(indented(&format!("ran on: {}", ran_on(record)), 4));
    print_notes(record, 4);
    if fails_run {
        print_trace_command(record);
    }
    say("");
}

fn heading(record: &Record, what_is_wrong: Option<&str>) -> String {
    let (style, id) = (style(record.verdict), printable(&record.scenario));
    let sentence = what_is_wrong.map(|sentence| format!(": {sentence}")).unwrap_or_default();
    format!("{style}--- {}{style:#} {BOLD}{id}{BOLD:#}{sentence}", record.verdict)
}

fn print_notes(record: &Record, indent: usize) {
    record.notes.iter().for_each(|note| say(indented(&format!("note: {note}"), indent)));
}

fn print_trace_command(record: &Record) {
    if let Some(command) = wording::trace_command(record) {
        say(format_args!("    {DIM}to look further:{DIM:#} {}", printable(&command)));
    }
}

/// Says how to end what `--keep` has left. The folder holds the clusters' files, so it goes last.
pub fn kept(mut commands: Vec<String>) {
    commands.sort_by_key(|command| command.starts_with("rm "));
    commands.dedup();
    if !commands.is_empty() {
        say(format_args!("\nThe cluster and the folders are kept. To end them:\n    {}", commands.join(" && ")));
    }
}

fn ran_on(record: &Record) -> String {
    printable(&format!("{}, {}, Kubernetes {}", record.provider, record.engine, record.kubernetes))
}

fn indented(text: &str, width: usize) -> String {
    printable(text).lines().map(|line| format!("{:width$}{line}", "")).join("\n")
}
