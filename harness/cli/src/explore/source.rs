//! What the search needs from the manifests or the resources that it explores.

use serde_json::Value;
use tfconform_base::{Result, json::FieldPath};
use tfconform_judge::judge::batch::{Member, Symptom};

use super::{case::Case, files::ScenarioFolder, record::SettingRecord, search::Search, trials::Trials};

/// How cases are written into a scenario.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Each has the name that [`batch_name`] gives its position.
    Batch,
    /// There is one case, written for a person to read.
    Alone,
}

pub fn batch_name(position: usize) -> String {
    format!("case-{position:04}")
}

/// How a case is named and described.
pub struct About {
    /// Its prototype, in the report.
    pub title: String,
    pub description: String,
    /// The words that its file's name starts with.
    pub words: Vec<String>,
}

/// The cases that may share a batch.
#[derive(Clone, PartialEq)]
pub struct Company {
    /// Equal for such cases, if they are on the same path.
    pub key: String,
    pub most: usize,
}

pub trait CaseSource: Sized {
    /// Hands its cases to the search, the most telling first, until they or the budget end.
    async fn walk(&self, search: &Search<'_, Self>) -> Result<()>;

    /// Says of each case whether a correct provider could get through it.
    async fn valid(&self, cases: &[Case], trials: &Trials<'_, Self>) -> Result<Vec<bool>>;

    /// The scenario for cases of one path and one company, without its description. Its CRDs go into `folder`.
    fn scenario(&self, cases: &[&Case], layout: Layout, folder: &ScenarioFolder) -> Result<Value>;

    /// All that a case's ruling depends on, beside the provider, the engine and the cluster.
    fn identity(&self, case: &Case) -> Result<Value>;

    fn company(&self, case: &Case) -> Company;

    /// What the judge must know of a case that has this name in its batch.
    fn member(&self, case: &Case, name: String) -> Member;

    /// Whether shrinking may take this place out of a case.
    fn may_cut(&self, case: &Case, place: &FieldPath) -> bool;

    /// A short text that is the same for faults which probably need the same fix. Shrinking keeps it.
    fn cause(&self, case: &Case, symptom: &Symptom) -> String;

    /// Failures that agree in this text are one finding.
    fn group(&self, case: &Case, symptom: &Symptom) -> String {
        self.cause(case, symptom)
    }

    fn about(&self, case: &Case) -> About;

    /// Adds what it knows at the end, such as its coverage.
    fn conclude(&self, _: &mut SettingRecord) {}
}
