//! What `explore` shows: a line for each case, then each finding, and what was covered.

use std::{collections::BTreeMap, fmt::Display};

use super::record::{CaseRecord, FindingRecord, Report, Setting};
use crate::{
    report::Verdict,
    terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, printable, remark, say},
};

/// Of a finding's message. `run` on its file shows all of it.
const MOST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 300;

fn named(setting: &Setting) -> String {
    printable(&format!("{}, {}, Kubernetes {}", setting.provider, setting.engine, setting.kubernetes))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn start(setting: &Setting, objects: usize, seed: u64, upgrades: bool) {
    setting
        .left_out
        .iter()
        .for_each(|reason| remark(format_args!("{NOTABLE}left out{NOTABLE:#}: {}", printable(reason))));
    say(format_args!("{DIM}exploring {} with --seed {seed} on {}{DIM:#}", counted(objects, "object"), named(setting)));
    if !upgrades {
        say(format_args!("{DIM}no upgrade path; --upgrade-from names an older release for it{DIM:#}"));
    }
}

pub fn case(case: &CaseRecord) {
    let CaseRecord { number, object, path, change, at, .. } = case;
    let (style, reason) = match (case.verdict, case.check) {
        (Verdict::Pass, _) => (GOOD, String::new()),
        (_, Some(check)) => (BAD, format!(" ({check})")),
        _ => (NOTABLE, format!(" ({})", case.message.iter().flat_map(|text| text.lines()).next().unwrap_or_default())),
    };
    let direction = if case.backwards { ", backwards" } else { "" };
    let (verdict, path) = (case.verdict.to_string(), path.to_string());
    let rest = printable(&format!("{object}: {change} {at}{direction}{reason}"));
    say(format_args!("{DIM}{number:>4}{DIM:#} {style}{verdict:<5}{style:#} {path:<14} {rest}"));
}

pub fn shrinking(groups: usize) {
    if groups > 0 {
        say(format_args!("{DIM}shrinking and confirming {} of failures{DIM:#}", counted(groups, "group")));
    }
}

pub fn summary(report: &Report) {
    report.findings.iter().for_each(finding);
    for (index, setting) in report.settings.iter().enumerate() {
        let cases: Vec<&CaseRecord> = report.cases.iter().filter(|case| case.setting == index).collect();
        say(format_args!(
            "\n{BOLD}{}{BOLD:#} in {:.0}s on {}",
            counted(cases.len(), "case"),
            setting.seconds,
            named(setting)
        ));
        tally("verdicts", cases.iter().map(|case| case.verdict));
        tally("changes", cases.iter().map(|case| case.change));
        tally("paths", cases.iter().map(|case| case.path));
        tally("objects", cases.iter().map(|case| printable(&case.object)));
        say(format_args!("  {:<9} {} that the server refused to a plain client too", "dropped", setting.dropped));
        if !setting.left_out.is_empty() {
            say(format_args!("  {:<9} {}, named above", "left out", counted(setting.left_out.len(), "object")));
        }
        for message in &setting.unconfirmed {
            say(format_args!(
                "  not repeated by a fresh provider: {}",
                printable(message.lines().next().unwrap_or_default())
            ));
        }
    }
    let style = if report.findings.is_empty() { GOOD } else { BAD };
    let interrupted = if report.interrupted { ", interrupted" } else { "" };
    say(format_args!(
        "\n{style}{}{style:#} with --seed {}{interrupted}",
        counted(report.findings.len(), "finding"),
        report.seed
    ));
    if report.judged_nothing() {
        terminal::error("no case was judged: none was valid and supported here, or the time ran out first");
    }
}

fn finding(finding: &FindingRecord) {
    let remarks = [
        (finding.silent, ", silent"),
        (!finding.shrunk, ", not fully shrunk"),
        (!finding.confirmed, ", not confirmed"),
    ];
    let remarks: String = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect();
    let (file, cases) = (printable(&finding.file.display().to_string()), counted(finding.cases.len(), "case"));
    say(format_args!("\n{BAD}--- {}{BAD:#} {BOLD}{file}{BOLD:#} ({cases}{remarks})", finding.check));
    say(format_args!("    {DIM}should hold:{DIM:#} {}", printable(&finding.description)));
    let lines = finding.message.lines().filter(|line| !line.trim().is_empty());
    for line in lines.take(MOST_LINES) {
        let start: String = line.chars().take(MOST_CHARACTERS).collect();
        say(format_args!("    {}{}", printable(&start), if start.len() < line.len() { " …" } else { "" }));
    }
    say(format_args!("    {DIM}to repeat:{DIM:#} {}", printable(&finding.repeat)));
}

fn tally<T: Ord + Display>(title: &str, values: impl Iterator<Item = T>) {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    let parts: Vec<String> = counts.iter().map(|(value, count)| format!("{value} {count}")).collect();
    say(format_args!("  {title:<9} {}", parts.join(", ")));
}
