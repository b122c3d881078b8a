//! The JSON report of `explore`. These types are a stored format: add fields, and never rename or remove one.

use std::{collections::BTreeMap, path::PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use tfconform_base::Exit;
use tfconform_format::scenario::Check;

use super::case::{Lifecycle, MutationKind};
use crate::report::{EngineRecord, ProviderRecord, Verdict};

#[derive(Debug, Serialize)]
pub struct Exploration {
    format: u32,
    pub seed: u64,
    pub interrupted: bool,
    /// One for each provider, engine and Kubernetes version that was reached.
    pub settings: Vec<SettingRecord>,
    pub cases: Vec<CaseRecord>,
    pub findings: Vec<FindingRecord>,
}

#[derive(Debug, Serialize)]
pub struct SettingRecord {
    pub provider: ProviderRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<ProviderRecord>,
    pub engine: EngineRecord,
    pub kubernetes: String,
    /// The manifests and resources that were not explored, each with the reason.
    pub left_out: Vec<String>,
    /// How many drawn cases were not valid.
    pub dropped: usize,
    /// The time that it took.
    pub seconds: f64,
    /// The messages of failures that a fresh provider did not repeat.
    pub unconfirmed: Vec<String>,
    /// What breaks a configuration that worked with the baseline.
    pub schema_changes: Vec<SchemaChange>,
    /// Of the types that `--resource` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Clone, Serialize)]
pub struct SchemaChange {
    /// A type, or an attribute or a block of one.
    pub at: String,
    pub change: String,
}

#[derive(Debug, Serialize)]
pub struct Coverage {
    /// The attributes that can be set, with those of an alias or of a shared block counted once.
    pub distinct_attributes: usize,
    /// Those of them that a type has which can run here.
    pub distinct_runnable: usize,
    pub distinct_tried: usize,
    pub types: IndexMap<String, TypeCoverage>,
    /// Null for each that was read, and else the reason.
    pub data_sources: IndexMap<String, Option<String>>,
}

#[derive(Debug, Default, Serialize)]
pub struct TypeCoverage {
    /// Why the type cannot run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    /// The attributes for which a change, an import or an upgrade was judged.
    pub tried: Vec<String>,
    /// How many of the others were tried in an alias, or in another copy of their block.
    pub tried_elsewhere: usize,
    /// The rest, each with the reason.
    pub not_tried: BTreeMap<String, String>,
    /// Those for which two values give the same object.
    pub changes_nothing: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct CaseRecord {
    /// A position in `settings`.
    pub setting: usize,
    /// From 1, in its setting.
    pub number: usize,
    pub object: String,
    pub path: Lifecycle,
    pub change: MutationKind,
    pub at: String,
    /// Whether it goes from the changed object to the manifest.
    pub backwards: bool,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Whether the answer is that of an earlier run into the same folder.
    pub earlier: bool,
}

#[derive(Debug, Serialize)]
pub struct FindingRecord {
    pub setting: usize,
    pub file: PathBuf,
    pub description: String,
    pub path: Lifecycle,
    /// From 1, or null for the final destroy.
    pub step: Option<usize>,
    pub check: Check,
    pub message: String,
    /// Whether the engine exits 0.
    pub silent: bool,
    /// The numbers of the cases that failed so.
    pub cases: Vec<usize>,
    /// Whether shrinking came to its end, and not to its limit or an interrupt.
    pub shrunk: bool,
    /// Whether it failed with a fresh provider too. False only if the exploration was cut off.
    pub confirmed: bool,
    pub repeat: String,
    /// What its cases have in common.
    pub cause: String,
    /// The scenario of the suite that has this as a known bug.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
    /// Whether an earlier run into the same folder wrote its file. It may then have no `step`.
    pub earlier: bool,
}

impl Exploration {
    pub fn new(seed: u64) -> Self {
        Self { format: 1, seed, interrupted: false, settings: Vec::new(), cases: Vec::new(), findings: Vec::new() }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    pub fn schema_changes(&self) -> usize {
        self.settings.iter().map(|setting| setting.schema_changes.len()).sum()
    }

    /// Whether it ran to its end and says nothing about the provider.
    pub fn judged_nothing(&self) -> bool {
        !self.interrupted && self.schema_changes() == 0 && self.count(Verdict::Unsupported) == self.cases.len()
    }

    pub fn exit(&self) -> Exit {
        let exits = [
            (!self.findings.is_empty() || self.schema_changes() > 0, Exit::Findings),
            (self.judged_nothing(), Exit::Usage),
            (self.count(Verdict::Error) > 0, Exit::Error),
            (self.interrupted, Exit::Interrupted),
        ];
        exits.into_iter().filter_map(|(applies, exit)| applies.then_some(exit)).max().unwrap_or(Exit::Clean)
    }
}
