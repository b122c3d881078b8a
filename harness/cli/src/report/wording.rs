//! The words for one result and for a whole run. The terminal and every report format take them from here, so that
//! they all say the same thing.

use std::collections::BTreeMap;

use anstyle::Style;
use itertools::Itertools;
use tfconform_base::{
    Exit,
    terminal::{BAD, DIM, GOOD, NOTABLE},
};
use tfconform_format::scenario::Check;

use super::{
    Concern, Record, Report, Verdict,
    text::{count, excerpt},
};

/// Follows the verdict in the cell of a result that fails the run for another reason than its verdict.
const CONCERN_MARK: &str = "!";

pub const KNOWN_BUG_MEANING: &str = "known-bug: the provider has a bug that the scenario already lists. \
    That alone does not fail the run or change the exit code.";

/// A word that fits under a release's number. The bad ones are in capitals, to stand out without colour.
fn short_verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::KnownBug => "known",
        Verdict::Unsupported => "n/a",
        Verdict::Fixed => "fixed",
        Verdict::Fail => "FAIL",
        Verdict::Error => "ERROR",
    }
}

pub fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => GOOD,
        Verdict::KnownBug | Verdict::Fixed => NOTABLE,
        Verdict::Unsupported => DIM,
        Verdict::Fail | Verdict::Error => BAD,
    }
}

/// Whether this result alone would fail the run.
pub fn fails_run(record: &Record, strict: bool) -> bool {
    record.exit(strict) != Exit::Clean
}

fn has_concern_mark(record: &Record, strict: bool) -> bool {
    record.verdict < Verdict::Fail && fails_run(record, strict)
}

/// What stands in this result's cell of a grid.
pub fn cell(record: &Record, strict: bool) -> String {
    format!("{}{}", short_verdict(record.verdict), if has_concern_mark(record, strict) { CONCERN_MARK } else { "" })
}

/// Such as `step 3 ends in an error`. The name of a check alone, such as `succeeds`, would read as good news.
pub fn failure(record: &Record) -> Option<String> {
    let place = record.step?.map_or("the final destroy".to_owned(), |number| format!("step {number}"));
    Some(format!("{place} {}", what_fails(record.check?)))
}

fn what_fails(check: Check) -> String {
    if check == Check::Succeeds { "ends in an error".into() } else { format!("fails the `{check}` check") }
}

/// The transcript's lines about the provider's requests in the step that failed.
pub fn sent(record: &Record) -> String {
    let is_title = |line: &&str| !line.starts_with(' ');
    let mut last_step: Vec<&str> = record.transcript.lines().rev().take_while(|line| !is_title(line)).collect();
    last_step.retain(|line| ["sent: ", "refused: ", "why: "].iter().any(|start| line.trim_start().starts_with(start)));
    let lines = last_step.into_iter().rev().filter(|_| record.check.is_some());
    lines.map(str::trim).join("\n")
}

/// Such as ``fail: step 3 fails the `in-place` check; snapshot differs``.
pub fn headline(record: &Record) -> String {
    let failure = failure(record).map(|failure| format!(": {failure}")).unwrap_or_default();
    let concerns: String = record.concerns.iter().map(|concern| format!("; {concern}")).collect();
    format!("{}{failure}{concerns}", record.verdict)
}

/// What is wrong, in one sentence on one line. `None` for a pass that has nothing against it.
pub fn what_is_wrong(record: &Record, strict: bool) -> Option<String> {
    let message = record.message.as_deref().unwrap_or_default();
    let concerns: Vec<String> =
        record.concerns.iter().filter(|concern| concern.counts(strict)).map(ToString::to_string).collect();
    let sentence = match (record.verdict, record.check) {
        (Verdict::Error, _) => with_detail("The scenario could not be run to its end", message),
        (Verdict::Fixed, _) => "It passes, although `known_bugs` says that it fails here.".to_owned(),
        (Verdict::Unsupported, _) => with_detail("The scenario cannot run here", message),
        (verdict, Some(check)) if verdict == Verdict::Fail || (concerns.is_empty() && record.diff.is_none()) => {
            let error = main_error(&record.evidence).filter(|_| check == Check::Succeeds);
            let detail = error.or(message.lines().next()).unwrap_or_default();
            failed_check(record.step.flatten(), check, &record.transcript, detail)
        }
        (Verdict::Fail, _) => with_detail("The scenario fails", message),
        _ if record.diff.is_some() => "The transcript differs from its snapshot.".to_owned(),
        _ if concerns.is_empty() => return None,
        (verdict, _) => format!("The verdict is {verdict}, but this fails the run: {}.", concerns.join("; ")),
    };
    Some(sentence)
}

/// Such as `Step 5 (apply) ends in an error: …`. No `step` means the final destroy. The transcript may be empty.
fn failed_check(step: Option<usize>, check: Check, transcript: &str, detail: &str) -> String {
    let place = step.map_or("The final destroy".to_owned(), |number| {
        let start = format!("{number}. ");
        let verb = transcript.lines().find_map(|line| line.strip_prefix(&start)?.split_whitespace().next());
        format!("Step {number}{}", verb.map(|verb| format!(" ({})", excerpt(verb))).unwrap_or_default())
    });
    with_detail(&format!("{place} {}", what_fails(check)), detail)
}

/// The error that says the most. After a crash, the others only say that the provider did not answer.
pub fn main_error(errors: &[String]) -> Option<&str> {
    errors.iter().find(|error| error.contains("panic")).or(errors.first()).map(String::as_str)
}

fn with_detail(statement: &str, detail: &str) -> String {
    match excerpt(detail) {
        detail if detail.is_empty() => format!("{statement}."),
        detail => format!("{statement}: {detail}"),
    }
}

/// What the scenario ran on.
pub fn ran_on(record: &Record) -> String {
    format!("{}, {}, Kubernetes {} ({})", record.provider, record.engine, record.kubernetes, record.cluster)
}

/// The command that repeats this result and keeps the provider's log and requests. A report may lack it.
pub fn trace_command(record: &Record) -> Option<String> {
    (!record.repeat.is_empty()).then(|| format!("{} --trace trace", record.repeat))
}

pub fn verdict_counts(report: &Report) -> BTreeMap<Verdict, usize> {
    report.results.iter().map(|record| record.verdict).counts().into_iter().collect()
}

/// Such as `15 results: 12 pass, 3 known-bug`.
pub fn totals(report: &Report) -> String {
    let counts = Vec::from_iter(verdict_counts(report).iter().map(|(verdict, number)| format!("{number} {verdict}")));
    let unchecked = report.results.iter().filter(|record| record.concerns.contains(&Concern::Unchecked)).count();
    let unchecked = if unchecked > 0 { format!("; {unchecked} not fully checked") } else { String::new() };
    match report.results.len() {
        0 => "no results".to_owned(),
        all => format!("{}: {}{unchecked}", count(all, "result"), counts.join(", ")),
    }
}

/// The run in a word. A failure stands, whatever else went wrong beside it.
pub fn status(report: &Report) -> &'static str {
    match report.exit() {
        _ if report.results.iter().any(|record| record.exit(report.strict) == Exit::Findings) => "failed",
        Exit::Clean => "passed",
        Exit::Findings | Exit::Review => "failed",
        Exit::Usage | Exit::Error => "incomplete",
        Exit::Interrupted => "interrupted",
    }
}

/// What is wrong with the run as a whole, which no single result shows.
pub fn run_problems(report: &Report) -> Vec<String> {
    let missing = report.missing.iter().map(|shard| format!("shard {shard} is missing"));
    let others = [
        (report.interrupted, "the run was interrupted, so some cells have no result"),
        (report.all_unsupported(), "nothing was judged: every result is unsupported"),
    ];
    missing.chain(others.iter().filter(|(applies, _)| *applies).map(|(_, text)| (*text).to_owned())).collect()
}

/// Explains the short words and the mark that this report's grid uses.
pub fn legend(report: &Report) -> Option<String> {
    let verdicts = verdict_counts(report);
    let shortened = [Verdict::KnownBug, Verdict::Unsupported].into_iter().filter(|it| verdicts.contains_key(it));
    let has_mark = report.results.iter().any(|record| has_concern_mark(record, report.strict));
    let mark = has_mark.then(|| format!("{CONCERN_MARK} = fails the run despite its verdict"));
    let legend = shortened.map(|verdict| format!("{} = {verdict}", short_verdict(verdict))).chain(mark).join(", ");
    (!legend.is_empty()).then_some(legend)
}
