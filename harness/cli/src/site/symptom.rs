//! Puts one symptom of a bug into words, for the home page and the bug's own page.

use std::path::Path;

use indexmap::IndexSet;
use serde::Serialize;
use tfconform_base::error::Result;
use tfconform_format::scenario::Check;
use tfconform_judge::judge;
use tfconform_runtime::{cluster::DEFAULT_VERSION, process::quote};

use super::transcripts;
use crate::{
    report::{
        text::{multiline, one_line},
        wording,
    },
    sweep::{Bug, Symptom},
};

#[derive(Serialize)]
pub struct SymptomText {
    /// What happens, in one sentence.
    pub sentence: String,
    pub releases: String,
    /// Whether and where this symptom is fixed.
    pub outlook: String,
    /// Whether an entry of `known_bugs` describes it.
    pub is_known: bool,
    /// Whether `evidence` holds errors, and not field paths.
    pub is_error: bool,
    /// From the newest release that has the symptom.
    pub evidence: Vec<String>,
    /// The evidence from all releases, since the wording of an error changes over time.
    pub all_evidence: Vec<String>,
    /// The parts of the error that `known_bugs` recognises it by.
    pub messages: Vec<String>,
    /// Empty if no snapshot shows the symptom.
    pub transcript: String,
    pub transcript_ran_on: String,
    /// Reproduces it on the newest release that has it.
    pub command: String,
}

impl SymptomText {
    pub fn new(source: &str, bug: &Bug, symptom: &Symptom, snapshots: &Path) -> Result<Self> {
        let newest = &symptom.runs[0];
        let found = transcripts::find(&snapshots.join(&bug.scenario.id), source, symptom)?;
        let (transcript_ran_on, transcript) = found.map(|found| (found.ran_on, found.text)).unwrap_or_default();
        let messages = symptom.known_bug.and_then(|known| known.message.as_ref());
        let messages: Vec<String> = messages.iter().flat_map(|messages| messages.iter().cloned()).collect();
        let all_evidence: IndexSet<&String> = symptom.runs.iter().flat_map(|run| run.evidence).collect();
        let detail = detail(symptom, &messages, &transcript);
        Ok(Self {
            sentence: wording::failed_check(symptom.step, symptom.check, &transcript, &detail),
            releases: symptom.timeline.failing_releases(),
            outlook: bug.timeline.outlook_after(newest.release),
            is_known: symptom.known_bug.is_some(),
            is_error: symptom.check == Check::Succeeds,
            evidence: newest.evidence.iter().map(|text| multiline(text)).collect(),
            all_evidence: all_evidence.into_iter().map(|text| one_line(text)).collect(),
            messages,
            transcript: multiline(&transcript),
            transcript_ran_on,
            command: command(source, bug, symptom),
        })
    }
}

/// The error that identifies the bug. For another check, what the transcript says, or else what the failure named.
fn detail(symptom: &Symptom, messages: &[String], transcript: &str) -> String {
    let evidence = symptom.runs[0].evidence;
    if symptom.check == Check::Succeeds {
        let known = evidence.iter().find(|text| messages.iter().any(|message| judge::holds(text, message)));
        return known.map(String::as_str).or(wording::main_error(evidence)).unwrap_or_default().to_owned();
    }
    let finding = transcript.lines().skip_while(|line| !transcripts::is_failure_line(line, symptom)).nth(1);
    finding.map_or_else(|| evidence.join(", "), str::to_owned)
}

fn command(source: &str, bug: &Bug, symptom: &Symptom) -> String {
    let run = &symptom.runs[0];
    let (provider, engine) =
        (format!("{source}@{}", run.release), format!("{}@{}", run.engine, run.measurement.engine_version));
    let mut words = vec![bug.scenario.id.clone(), "--provider".into(), provider, "--engine".into(), engine];
    if run.measurement.kubernetes != DEFAULT_VERSION {
        words.extend(["--kubernetes".into(), run.measurement.kubernetes.to_string()]);
    }
    multiline(&format!("tfconform run {}", Vec::from_iter(words.iter().map(quote)).join(" ")))
}
