//! What a check found.

use crate::scenario::Check;

/// One thing that is wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// For a person.
    pub text: String,
    /// The errors, field paths and addresses in it. A known bug can match these, and never our wording.
    pub evidence: Vec<String>,
}

impl Finding {
    pub fn new(text: impl Into<String>, evidence: impl IntoIterator<Item = String>) -> Self {
        Self { text: text.into(), evidence: evidence.into_iter().collect() }
    }

    /// Someone else's words, as they are.
    pub fn quoting(text: String) -> Self {
        Self { evidence: vec![text.clone()], text }
    }
}

/// The first check that a run failed.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// From 1. `None` is the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    /// Redacted, as `evidence` is.
    pub message: String,
    pub evidence: Vec<String>,
}
