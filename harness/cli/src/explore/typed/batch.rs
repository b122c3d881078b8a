//! Reads the trace of a batch, and gives each of its cases an answer of its own.

use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
};

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_format::scenario::Check;
use tfconform_judge::{
    engine::Diagnostic,
    judge::{self, Fault, Finding, Subject},
    trace::{StepKind, StepTrace, Trace},
    transcript::Redactor,
};

use super::{case::Case, catalog::Catalog, cause, objects};
use crate::explore::{case::Lifecycle, change::ChangeKind};

/// How validators and the API server list the values that they allow.
static ALLOWED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:one of:? \[|supported values: )((?:"?[\w./*-]*"?,? ?)+)"#).expect("valid"));
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bcase-(\d{4})").expect("valid"));

/// The name of a batch's resource.
pub fn name(position: usize) -> String {
    format!("case-{position:04}")
}

fn position_in(text: &str) -> Option<usize> {
    NAME.captures(text)?[1].parse().ok()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// With its objects, if they are to be compared.
    Passed(#[serde(skip)] Vec<Value>),
    /// The configuration is not valid. The error may list the values that are.
    Refused {
        message: String,
        allowed: Vec<String>,
    },
    Failed(Failure),
    /// It failed, and the baseline does not pass it either.
    FailedBefore(Failure),
    /// It says nothing about the provider under test.
    Unsupported(String),
    Broken(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub check: Check,
    pub message: String,
    /// The same for failures that probably need the same fix.
    pub cause: String,
    #[serde(default)]
    pub is_crash: bool,
    /// For an object that differs from the baseline's: the `assert` that only the baseline's meets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assertion: Option<Value>,
    /// For such an object: the pointer to each field that differs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differing: Vec<String>,
}

impl Failure {
    pub fn new(check: Check, message: String, cause: String) -> Self {
        Self { check, message, cause, is_crash: false, assertion: None, differing: Vec::new() }
    }
}

impl Answer {
    /// For a creation: whether its configuration can be applied.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Passed(_) => true,
            Self::Failed(failure) | Self::FailedBefore(failure) => failure.check != Check::Succeeds,
            _ => false,
        }
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Passed(_) => None,
            Self::Failed(failure) | Self::FailedBefore(failure) => Some(&failure.message),
            Self::Refused { message, .. } | Self::Unsupported(message) | Self::Broken(message) => Some(message),
        }
    }
}

/// What a batch has shown.
#[derive(Default)]
pub struct Reading {
    /// By position. A case with none must run again.
    pub answers: BTreeMap<usize, Answer>,
    /// If the provider crashed: the cases that it was working on.
    pub suspects: HashSet<usize>,
}

pub struct Batch<'a> {
    pub cases: &'a [&'a Case<'a>],
    pub trace: &'a Trace,
    pub catalog: &'a Catalog,
}

impl Batch<'_> {
    pub fn read(&self) -> Reading {
        let (mut reading, redactor) = (Reading::default(), Redactor::of(self.trace));
        for (index, step) in self.trace.steps.iter().enumerate() {
            let findings = judge::findings(self.trace, index);
            for (position, answer) in self.answers(step, &findings, &redactor) {
                reading.answers.entry(position).or_insert(answer);
            }
            if !step.lets_batch_go_on() {
                let lost = errors(step).filter(|error| error.lost_provider());
                reading.suspects = lost.filter_map(|error| position_in(error.address.as_deref()?)).collect();
                if let ([case], true) = (self.cases, reading.answers.is_empty()) {
                    reading.answers.insert(0, self.answer_alone(case, step, &findings, &redactor));
                }
                return reading;
            }
        }
        let last_apply = self.trace.steps.iter().rfind(|step| step.kind == StepKind::Apply);
        for position in 0..self.cases.len() {
            let live = last_apply.into_iter().flat_map(|step| &step.objects).flat_map(|objects| &objects.after);
            let live = live.filter(|object| object.role != tfconform_format::provider::Role::Ignored);
            let live = live.filter_map(|object| Some((object.owner.as_ref()?, &object.content)));
            let own = live.filter(|(owner, _)| position_in(owner) == Some(position));
            let own = own.map(|(_, object)| objects::comparable(object, &name(position), &self.trace.namespace));
            reading.answers.entry(position).or_insert_with(|| Answer::Passed(own.collect()));
        }
        reading
    }

    /// For the cases that a step's errors and faults name, with the one that counts first.
    fn answers(&self, step: &StepTrace, findings: &[Finding], redactor: &Redactor) -> Vec<(usize, Answer)> {
        let mut answers = Vec::new();
        let is_orderly = step.works().all(|work| work.reply.provider_end.is_none() && work.reply.timed_out.is_none());
        let own_errors = step.work.iter().flat_map(|work| &work.reply.errors).filter(|_| is_orderly);
        for error in own_errors {
            let named = error.address.clone().unwrap_or_else(|| format!("{} {error}", error.block().join(" ")));
            let Some((position, case)) = self.case_in(&named) else { continue };
            answers.extend(excuse(case, position, step, error, redactor).map(|answer| (position, answer)));
        }
        let mut faults: Vec<&Fault> = findings.iter().filter_map(as_fault).filter(|_| is_orderly).collect();
        faults.sort_by_key(|fault| fault.check);
        for fault in faults {
            let Subject::Resource(address) = &fault.subject else { continue };
            let Some((position, case)) = self.case_in(address) else { continue };
            answers.push((position, self.failed(case, step, fault, redactor)));
        }
        answers
    }

    fn case_in(&self, text: &str) -> Option<(usize, &Case<'_>)> {
        position_in(text).and_then(|position| Some((position, *self.cases.get(position)?)))
    }

    /// With one case in the batch, all that went wrong is about that case.
    fn answer_alone(&self, case: &Case, step: &StepTrace, findings: &[Finding], redactor: &Redactor) -> Answer {
        let excused = findings.iter().find_map(|finding| match finding {
            Finding::Broken(cause) => Some(Answer::Broken(redactor.redact(cause))),
            Finding::Unsupported(why) | Finding::Unloadable(why) => Some(Answer::Unsupported(redactor.redact(why))),
            _ => None,
        });
        // A crash comes after the errors that it causes.
        let failed = || Some(self.failed(case, step, findings.iter().rev().find_map(as_fault)?, redactor));
        excused.or_else(failed).unwrap_or_else(|| Answer::Broken("the run stopped with no reason".into()))
    }

    fn failed(&self, case: &Case, step: &StepTrace, fault: &Fault, redactor: &Redactor) -> Answer {
        let message = redactor.redact(&format!("{}{}", fault.text, fault.detail.as_deref().unwrap_or_default()));
        let cause = cause::of(case, step, fault, self.catalog);
        let is_crash = step.works().any(|work| work.reply.crash().is_some());
        Answer::Failed(Failure { is_crash, ..Failure::new(fault.check, message, cause) })
    }
}

fn as_fault(finding: &Finding) -> Option<&Fault> {
    if let Finding::Fault(fault) = finding { Some(fault) } else { None }
}

fn errors(step: &StepTrace) -> impl Iterator<Item = &Diagnostic> {
    step.works().flat_map(|work| &work.reply.errors)
}

/// The answer for a case whose error is no fault of the provider under test.
fn excuse(case: &Case, position: usize, step: &StepTrace, error: &Diagnostic, redactor: &Redactor) -> Option<Answer> {
    let (text, address) = (error.to_string(), format!("{}.{}", case.subject.resource_type, name(position)));
    let message = redactor.redact(&text);
    let was_refused = step.exchanges().any(|write| {
        write.refusal.is_some() && write.is_write() && position_in(&write.location.name) == Some(position)
    });
    let mut objects = step.objects.iter().flat_map(|objects| &objects.after);
    let was_made = objects.any(|object| object.owner.as_ref() == Some(&address));
    if !step.is_tested() {
        Some(Answer::Unsupported(format!("the older release refused it: {message}")))
    } else if case.path != Lifecycle::Create {
        // A create leaves a zero value out, and so hides that it is not valid. An update sends it.
        let is_zero = matches!(case.change, ChangeKind::Zero | ChangeKind::Empty) && !case.backwards;
        let is_first_apply = step.number == Some(1);
        ((is_zero && was_refused) || is_first_apply).then_some(Answer::Unsupported(message))
    } else if was_made || step.kind == StepKind::Destroy || error.summary.starts_with("Provider produced") {
        None
    } else {
        let list = ALLOWED.captures(&text).map(|found| found[1].replace(['"', ','], " ")).unwrap_or_default();
        Some(Answer::Refused { message, allowed: list.split_whitespace().map(str::to_owned).collect() })
    }
}
