//! JUnit XML: a suite for each provider, engine and cluster, and a case for each scenario.

use std::time::Duration;

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use tfconform_base::{Context, Result};

use super::{
    Record, Report, Verdict,
    text::{multiline, one_line},
    wording,
};

const NAME: &str = "tfconform";

pub fn render(report: &Report) -> Result<String> {
    let mut suites: IndexMap<String, TestSuite> = IndexMap::new();
    for record in &report.results {
        let suite = suites.entry(one_line(&wording::ran_on(record))).or_insert_with_key(|name| TestSuite::new(name));
        let time = Duration::try_from_secs_f64(record.seconds).unwrap_or_default();
        let mut case = TestCase::new(one_line(&record.scenario), status(record, report.strict));
        case.set_classname(suite.name.clone()).set_time(time);
        let notes: Vec<String> = record.notes.iter().map(|note| format!("Note: {note}")).collect();
        case.set_system_out(paragraphs([&record.description].into_iter().chain(&notes).chain([&record.transcript])));
        suite.set_time(suite.time.unwrap_or_default().saturating_add(time)).add_test_case(case);
    }
    // Without these cases, a CI service that reads only this file would show an incomplete run as green.
    for problem in wording::run_problems(report) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(one_line(&problem));
        let mut case = TestCase::new(one_line(&problem), status);
        case.set_classname(NAME);
        suites.entry(NAME.to_owned()).or_insert_with(|| TestSuite::new(NAME)).add_test_case(case);
    }
    let mut document = quick_junit::Report::new(NAME);
    document.add_test_suites(suites.into_values());
    let xml = document.to_string().context("cannot write the JUnit report")?;
    // Jenkins' schema refuses this total on the root element, which comes first. Each suite keeps its own.
    Ok(xml.replacen(&format!(r#" skipped="{}""#, document.skipped), "", 1))
}

/// A case is red exactly when its result fails the run. A known bug is skipped, as an expected failure is elsewhere.
fn status(record: &Record, strict: bool) -> TestCaseStatus {
    let mut status = match record.verdict {
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if wording::fails_run(record, strict) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::KnownBug | Verdict::Unsupported => TestCaseStatus::skipped(),
        _ => return TestCaseStatus::success(),
    };
    let message = match record.message.as_deref().and_then(|message| message.lines().next()) {
        Some(first) => format!("{}: {first}", wording::headline(record)),
        None => wording::headline(record),
    };
    let details = record.message.iter().chain(&record.notes).chain(&record.diff).chain([&record.repeat]);
    status.set_type(record.verdict.to_string()).set_message(one_line(&message)).set_description(paragraphs(details));
    status
}

fn paragraphs<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    let texts: Vec<&str> = texts.into_iter().map(|text| text.trim_end()).filter(|text| !text.is_empty()).collect();
    // quick-junit would drop a tab.
    multiline(&texts.join("\n\n")).replace('\t', "    ")
}
