//! What `explore` shows: a line for each failing case, each finding when it is confirmed, and a summary.

use std::{collections::BTreeMap, fmt::Display};

use tfconform_base::terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, printable, remark, say};

use super::record::{CaseRecord, Coverage, Exploration, FindingRecord, SettingRecord};
use crate::report::{Verdict, text};

/// Of a finding's message. `run` on its file shows all of it.
const MOST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 300;

fn named(setting: &SettingRecord) -> String {
    printable(&format!("{}, {}, Kubernetes {}", setting.provider, setting.engine, setting.kubernetes))
}

pub fn start(setting: &SettingRecord, count: usize, noun: &str, seed: u64, upgrades: bool) {
    setting
        .left_out
        .iter()
        .for_each(|reason| remark(format_args!("{NOTABLE}left out{NOTABLE:#}: {}", printable(first_line(reason)))));
    say(format_args!("{DIM}exploring {} with --seed {seed} on {}{DIM:#}", text::count(count, noun), named(setting)));
    if !upgrades {
        say(format_args!("{DIM}no upgrade path; --upgrade-from names an older release for it{DIM:#}"));
    }
}

pub fn case(case: &CaseRecord) {
    let CaseRecord { number, object, path, change, at, .. } = case;
    let (style, reason) = match (case.verdict, case.check) {
        _ if case.earlier => return,
        (Verdict::Fail, Some(check)) => (BAD, format!(" ({check})")),
        (Verdict::Error, _) => (NOTABLE, format!(" ({})", first_line(case.message.as_deref().unwrap_or_default()))),
        _ => return,
    };
    let direction = if case.backwards { ", backwards" } else { "" };
    let (verdict, path) = (case.verdict.to_string(), path.to_string());
    let rest = printable(&format!("{object}: {change} {at}{direction}{reason}"));
    say(format_args!("{DIM}{number:>4}{DIM:#} {style}{verdict:<5}{style:#} {path:<14} {rest}"));
}

pub fn summary(report: &Exploration) {
    for (index, setting) in report.settings.iter().enumerate() {
        let cases: Vec<&CaseRecord> = report.cases.iter().filter(|case| case.setting == index).collect();
        let count = text::count(cases.len(), "case");
        say(format_args!("\n{BOLD}{count}{BOLD:#} in {:.0}s on {}", setting.seconds, named(setting)));
        tally("verdicts", cases.iter().map(|case| case.verdict));
        tally("changes", cases.iter().map(|case| case.change));
        tally("paths", cases.iter().map(|case| case.path));
        match &setting.coverage {
            Some(own) => coverage(own),
            None => tally("objects", cases.iter().map(|case| printable(&case.object))),
        }
        say(format_args!("  {:<9} {} that were not valid", "dropped", setting.dropped));
        if let earlier @ 1.. = cases.iter().filter(|case| case.earlier).count() {
            say(format_args!("  {:<9} {earlier} answered by an earlier run", "earlier"));
        }
        for change in &setting.schema_changes {
            say(format_args!("  {BAD}breaking{BAD:#}  {} {}", printable(&change.at), printable(&change.change)));
        }
        if !setting.left_out.is_empty() {
            say(format_args!("  {:<9} {}, named above", "left out", setting.left_out.len()));
        }
        for message in &setting.unconfirmed {
            say(format_args!("  not repeated by a fresh provider: {}", printable(first_line(message))));
        }
    }
    for (index, FindingRecord { check, file, cases, .. }) in report.findings.iter().enumerate() {
        let (gap, file) = (if index == 0 { "\n" } else { "" }, printable(&file.display().to_string()));
        say(format_args!("{gap}  {BAD}{:<11}{BAD:#} {file} ({})", check.to_string(), text::count(cases.len(), "case")));
    }
    let style = if report.findings.is_empty() && report.schema_changes() == 0 { GOOD } else { BAD };
    let breaking = match report.schema_changes() {
        0 => String::new(),
        count => format!(" and {} of the schema", text::count(count, "breaking change")),
    };
    let interrupted = if report.interrupted { ", interrupted" } else { "" };
    let count = text::count(report.findings.len(), "finding");
    say(format_args!("\n{style}{count}{breaking}{style:#} with --seed {}{interrupted}", report.seed));
    if report.judged_nothing() {
        terminal::error("no case was judged: none was valid and supported here, or the time ran out first");
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn coverage(Coverage { distinct_runnable: all, distinct_tried: tried, types, data_sources, .. }: &Coverage) {
    let running = || types.iter().filter(|(_, own)| own.left_out.is_none());
    let (share, count) = (100 * tried / all.max(&1), running().count());
    if let chosen @ 1.. = types.len() {
        let which = format!("of the types that can run, which are {count} of {chosen}");
        say(format_args!("  {:<9} {tried} of {all} distinct attributes ({share}%) {which}", "coverage"));
    }
    for (name, own) in running() {
        let (here, elsewhere, missed) = (own.tried.len(), own.tried_elsewhere, own.not_tried.len());
        say(format_args!(
            "{DIM}    {:<50} {here:>4} tried, {elsewhere:>4} tried elsewhere, {missed:>4} not{DIM:#}",
            printable(name)
        ));
    }
    if let all @ 1.. = data_sources.len() {
        let read = data_sources.values().filter(|reason| reason.is_none()).count();
        say(format_args!("  {:<9} {read} of {}", "read", text::count(all, "data source")));
    }
    for (name, own) in types.iter().filter(|(_, own)| !own.changes_nothing.is_empty()) {
        say(format_args!("  {:<9} {}", "no effect", printable(&format!("{name}: {}", own.changes_nothing.join(", ")))));
    }
}

pub fn finding(finding: &FindingRecord) {
    let remarks = [
        (finding.silent, ", silent"),
        (!finding.shrunk, ", not fully shrunk"),
        (!finding.confirmed, ", not confirmed"),
        (finding.earlier, ", found before"),
    ];
    let remarks: String = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect();
    let (file, cases) = (printable(&finding.file.display().to_string()), text::count(finding.cases.len(), "case"));
    say(format_args!("{BAD}--- {}{BAD:#} {BOLD}{file}{BOLD:#} ({cases}{remarks})", finding.check));
    say(format_args!("    {DIM}should hold:{DIM:#} {}", printable(&finding.description)));
    say(format_args!(
        "    {DIM}cause:{DIM:#} {}",
        printable(&String::from_iter(finding.cause.chars().take(MOST_CHARACTERS)))
    ));
    if let Some(scenario) = &finding.known_as {
        say(format_args!("    {DIM}known to the suite as:{DIM:#} {}", printable(scenario)));
    }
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
