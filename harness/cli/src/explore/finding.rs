//! A group of cases that fail alike, the one that stands for them, and its file.

use std::{path::Path, sync::Arc};

use tfconform_base::{error::Result, output::Created};
use tfconform_format::{
    scenario::{Check, Scenario},
    yaml,
};
use tfconform_judge::judge::Failure;
use tfconform_runtime::{runner::Cell, session::ProviderChoice};

use super::{
    case::{Case, Lifecycle},
    case_runner::CaseRunner,
    files::{Folder, file_word},
    known::{self, About},
    record::FindingRecord,
    search::Search,
    symptom::{Group, Symptom},
};
use crate::matrix;

pub struct Finding {
    pub subject: usize,
    pub case: Case,
    pub failure: Failure,
    /// The numbers of the cases in the group.
    pub cases: Vec<usize>,
    pub shrunk: bool,
    pub confirmed: bool,
    file: Option<Created>,
}

impl Finding {
    pub fn new(subject: usize, case: Case, failure: Failure, number: usize) -> Self {
        // The first step of these paths is a creation, so nothing after it has run.
        let is_creation = failure.step == Some(1)
            && !matches!(case.path, Lifecycle::Adopt | Lifecycle::Upgrade | Lifecycle::CrdGains);
        let case = if is_creation { Case::create(&case.before) } else { case };
        Self { subject, case, failure, cases: vec![number], shrunk: false, confirmed: false, file: None }
    }

    pub fn symptom(&self) -> Symptom {
        Symptom::of(&self.failure, self.case.kind())
    }

    pub fn group(&self) -> Group {
        self.symptom().group(&self.case)
    }

    /// Takes in another finding of the same group. The simpler case stands for both.
    pub fn absorb(&mut self, mut other: Self) -> Result<()> {
        other.discard()?;
        self.cases.append(&mut other.cases);
        self.cases.sort_unstable();
        if (other.case.path, other.case.size()) < (self.case.path, self.case.size()) {
            (self.subject, self.case, self.failure) = (other.subject, other.case, other.failure);
        }
        Ok(())
    }

    /// Writes the finding as it stands, in the place of what was written of it before.
    pub fn save(&mut self, runner: &CaseRunner, out: &Folder) -> Result<()> {
        let text = yaml::write(&runner.document(&runner.subjects[self.subject], &self.case, out)?);
        let (check, caveat) =
            (self.failure.check, if self.confirmed { "" } else { " Not yet confirmed with a fresh provider." });
        let heading = heading(runner.cell, check, runner.baseline.as_ref()) + caveat;
        self.discard()?;
        let stem = format!("{}-{}-{check}", file_word(self.case.kind()), self.case.path);
        self.file = Some(out.add(&stem, &format!("# {heading}\n{text}"))?);
        Ok(())
    }

    pub fn discard(&mut self) -> Result<()> {
        self.file.take().map_or(Ok(()), Created::remove)
    }

    /// `None` if it has no file.
    pub fn record(&self, setting: usize, cell: &Cell, search: &Search) -> Option<FindingRecord> {
        let file = self.file.as_ref()?.path.clone();
        Some(FindingRecord {
            setting,
            repeat: repeat_command(cell, &file, search.flags),
            file,
            description: self.case.description(),
            path: self.case.path,
            step: self.failure.step,
            check: self.failure.check,
            message: self.failure.message.clone(),
            silent: self.symptom().is_silent(),
            cases: self.cases.clone(),
            shrunk: self.shrunk,
            confirmed: self.confirmed,
            cause: None,
            known_as: known::scenario(
                search.suite,
                &cell.provider,
                About::Manifest,
                self.failure.check,
                &self.failure.message,
            ),
            earlier: false,
        })
    }
}

/// The first line of a finding's file.
pub fn heading(Cell { provider, engine, .. }: &Cell, check: Check, baseline: Option<&ProviderChoice>) -> String {
    let passes = baseline.map(|baseline| format!(" It passes on {baseline}.")).unwrap_or_default();
    format!("Failed `{check}` on {provider} under {engine}.{passes}").replace(char::is_control, " ")
}

/// The command that runs a finding's file as the cell was run.
pub fn repeat_command(cell: &Cell, file: &Path, flags: &[String]) -> String {
    let scenario = Scenario { path: file.to_owned(), ..Scenario::clone(&cell.scenario) };
    matrix::repeat_command(&Cell { scenario: Arc::new(scenario), ..cell.clone() }, flags)
}

/// Adds a finding to its group, or as a new one, and writes that group's file.
pub fn file_under(groups: &mut Vec<Finding>, finding: Finding, runner: &CaseRunner, out: &Folder) -> Result<()> {
    let group = finding.group();
    let position = groups.iter().position(|other| other.group() == group).unwrap_or(groups.len());
    match groups.get_mut(position) {
        Some(first) => first.absorb(finding)?,
        None => groups.push(finding),
    }
    groups[position].save(runner, out)
}
