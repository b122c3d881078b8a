//! What a check can find, and how a run can end.

use serde_json::Value;
use tfconform_base::json::FieldPath;
use tfconform_format::{object::Location, scenario::Check};

use super::Party;
use crate::record::Verdict;

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    /// The scenario, the cluster, the machine or the harness is at fault.
    Broken(String),
    /// The provider under test is.
    Fault(Fault),
    /// This release, engine or cluster cannot run the scenario.
    Unsupported(String),
    /// The engine cannot load this release.
    Unloadable(String),
    /// The provider refused as `may_error` allows.
    Accepted,
    /// A fault of an advisory check that does not count.
    Advice(Fault),
    /// A difference that is meant to be there.
    Note(String),
    /// Something that could not be checked, and why.
    Unchecked(String),
}

/// One thing that a provider got wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub check: Check,
    pub subject: Subject,
    /// A check sets this only for an error. For any other fault, it follows from the subject.
    pub party: Party,
    /// For a person.
    pub text: String,
    /// More for the message, which the transcript leaves out.
    pub detail: Option<String>,
    /// The errors, field paths and addresses in it. A known bug can match these, and never our wording.
    pub evidence: Vec<String>,
    /// Whether `text` is an error of the engine's, which the transcript shows already.
    pub is_quoted: bool,
    /// For a field that is wrong: the object, the field and its value.
    pub field: Option<(Location, FieldPath, Option<Value>)>,
}

/// What a fault is about.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    Resource(String),
    /// The provider's process: it crashed or hung.
    Process,
    /// Nothing that can be named.
    Step,
}

impl Finding {
    /// Whether the run ends with the step that has it.
    pub fn stops(&self) -> bool {
        match self {
            Self::Advice(_) | Self::Note(_) | Self::Unchecked(_) => false,
            Self::Fault(fault) => fault.check.stops_a_run(),
            _ => true,
        }
    }

    /// Whether nothing that a later check of the same step finds could outrank it.
    pub fn is_final(&self) -> bool {
        self.stops() && !matches!(self, Self::Fault(fault) if fault.check.is_advisory())
    }
}

impl Fault {
    pub fn new(check: Check, subject: Subject, text: impl Into<String>) -> Self {
        let (party, detail, evidence, is_quoted, field) = Default::default();
        Self { check, subject, party, text: text.into(), detail, evidence, is_quoted, field }
    }

    /// A fault of one resource, whose address is evidence.
    pub fn of_resource(check: Check, address: &str, text: impl Into<String>) -> Self {
        Self::new(check, Subject::Resource(address.to_owned()), text).with([address])
    }

    /// Someone else's words, as they are.
    pub fn quoting(check: Check, subject: Subject, text: String) -> Self {
        Self { is_quoted: true, ..Self::new(check, subject, text.clone()).with([text]) }
    }

    pub fn with(mut self, evidence: impl IntoIterator<Item = impl ToString>) -> Self {
        self.evidence.extend(evidence.into_iter().map(|text| text.to_string()));
        self
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Ending {
    #[default]
    Passed,
    Failed(Failure),
    Unsupported {
        reason: String,
        /// Whether the scenario's `requires` foresaw it.
        foreseen: bool,
    },
    Error(String),
}

/// How a run stands to the scenario's `known_bugs`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Known {
    #[default]
    NoBug,
    /// An entry applies to this release, and does not describe what happened.
    Missed,
    /// The entries describe the failure.
    Seen,
}

impl Ending {
    pub fn verdict(&self, known: Known) -> Verdict {
        match (self, known) {
            (Self::Passed, Known::NoBug) => Verdict::Pass,
            (Self::Passed, _) => Verdict::Fixed,
            (Self::Failed(_), Known::Seen) => Verdict::KnownBug,
            (Self::Failed(_), _) => Verdict::Fail,
            (Self::Unsupported { .. }, _) => Verdict::Unsupported,
            (Self::Error(_), _) => Verdict::Error,
        }
    }
}

/// The check that a run failed.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// From 1. `None` is the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    /// Redacted, as `evidence` is.
    pub message: String,
    pub evidence: Vec<String>,
}
