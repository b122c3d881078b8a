//! A group of cases that fail alike, and the file and the entry in the report that stand for it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};
use tfconform_base::Result;
use tfconform_format::{scenario::Scenario, yaml};
use tfconform_judge::judge::{
    Failure,
    batch::{Sign, Symptom},
};
use tfconform_runtime::runner::Cell;

use super::{
    case::Case,
    files::{ScenarioFolder, file_word},
    known,
    record::FindingRecord,
    request::Assignment,
    show,
    source::{CaseSource, Layout, batch_name},
};
use crate::matrix;

/// Starts the line of a finding's file by which a later run knows it.
const CAUSE: &str = "# Cause: ";

#[derive(Clone)]
pub struct Group {
    /// The one that stands for all.
    pub case: Case,
    pub symptom: Symptom,
    pub numbers: Vec<usize>,
    pub shrunk: bool,
}

/// A scenario that was in the folder when the search began.
struct Earlier {
    path: PathBuf,
    cause: Option<String>,
    scenario: Value,
}

pub struct Publisher<'a, S> {
    assignment: Assignment<'a>,
    source: &'a S,
    earlier: Vec<Earlier>,
}

impl<'a, S: CaseSource> Publisher<'a, S> {
    pub fn new(assignment: Assignment<'a>, source: &'a S) -> Self {
        let read = |path: PathBuf| {
            let text = yaml::read(&path).ok()?;
            let cause = text.lines().find_map(|line| line.strip_prefix(CAUSE)).map(str::to_owned);
            Some(Earlier { path, cause, scenario: yaml::document(&text).ok()?.to_json().ok()? })
        };
        let files = fs::read_dir(assignment.request.out.path()).into_iter().flatten().flatten().map(|file| file.path());
        let files = files.filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "yaml"));
        Self { assignment, source, earlier: files.filter_map(read).collect() }
    }

    /// A group's case as a scenario of its own, which fails for as long as the fault is there.
    pub fn scenario(&self, Group { case, symptom, .. }: &Group, folder: &ScenarioFolder) -> Result<Value> {
        let mut scenario = json!({"description": self.source.about(case).description, "tags": ["found"]});
        let rest = self.source.scenario(&[case], Layout::Alone, folder)?;
        rest.as_object().into_iter().flatten().for_each(|(key, value)| scenario[key] = value.clone());
        let steps = scenario["steps"].as_array_mut().expect("a list");
        let is_doubtful = steps.len() == 1 && self.source.member(case, batch_name(0)).may_be_invalid;
        // Whether the creation settles is no part of a later step's fault.
        if let Some(Value::Object(create)) = steps[0].get_mut("apply").filter(|_| symptom.step > 0 && case.changes()) {
            create.entry("skip_checks").or_insert(json!(["converges"]));
        }
        let last = steps.last_mut().expect("a scenario has a step");
        match symptom.sign {
            // Nothing has shown that the configuration is valid, so a mended provider may refuse it.
            Sign::Crash(_) if is_doubtful => last["apply"]["may_fail"] = true.into(),
            Sign::Replacement => last["apply"]["expect"] = "update".into(),
            Sign::Update => last["apply"]["expect"] = "no-op".into(),
            _ => steps.extend(symptom.assertion.iter().map(|assertion| json!({"assert": assertion}))),
        }
        Ok(scenario)
    }

    /// Adds cases to this run's finding for a cause, and says whether there is one.
    pub fn add_cases(&self, cause: &str, numbers: &[usize]) -> bool {
        let report = &mut *self.assignment.report.borrow_mut();
        let mut own = report.findings.iter_mut().filter(|finding| finding.setting + 1 == report.settings.len());
        own.find(|finding| finding.cause == cause).map(|finding| finding.cases.extend(numbers)).is_some()
    }

    /// The same, but a file that an earlier run has written for the cause counts too.
    pub fn join(&self, cause: &str, group: &Group) -> bool {
        let earlier = self.earlier.iter().find(|earlier| earlier.cause.as_deref() == Some(cause));
        self.add_cases(cause, &group.numbers)
            || earlier.map(|earlier| self.report(cause, group, &earlier.path, None, true)).is_some()
    }

    /// Writes a group's file, unless the folder has its scenario already. `failure` is that of the run which confirmed it.
    pub fn publish(&self, cause: &str, group: &Group, failure: Option<Failure>) -> Result<()> {
        if self.join(cause, group) {
            return Ok(());
        }
        let (Assignment { request, cell, .. }, check) = (self.assignment, group.symptom.check);
        let scenario = self.scenario(group, request.out)?;
        let is_same =
            |earlier: &&Earlier| ["manifests", "hcl", "steps"].iter().all(|key| earlier.scenario[key] == scenario[key]);
        if let Some(earlier) = self.earlier.iter().find(is_same) {
            self.report(cause, group, &earlier.path, failure, true);
            return Ok(());
        }
        let since = request.baseline.map(|baseline| format!(" That is new since {baseline}.")).unwrap_or_default();
        let heading = format!("Failed `{check}` on {} under {}.{since}", cell.provider, cell.engine);
        // A file with no cause does not keep a later run from shrinking and confirming its case.
        let status = if failure.is_some() { format!("{CAUSE}{cause}") } else { "# Not yet confirmed.".into() };
        let [heading, status] = [heading, status].map(|line| line.replace(char::is_control, " "));
        let stem = file_word(&format!("{}-{check}", self.source.about(&group.case).words.join("-")));
        let file = request.out.add(&stem, &format!("# {heading}\n{status}\n{}", yaml::write(&scenario)))?;
        self.report(cause, group, &file, failure, false);
        Ok(())
    }

    fn report(&self, cause: &str, group: &Group, file: &Path, failure: Option<Failure>, earlier: bool) {
        let (Assignment { request, cell, report, .. }, Group { case, symptom, .. }) = (self.assignment, group);
        let message = failure.as_ref().map_or(&symptom.message, |failure| &failure.message).clone();
        let own = self.scenario(group, request.drafts).and_then(|scenario| request.drafts.load(&scenario));
        let about = |own| known::Found { scenario: own, attribute: &case.at, check: symptom.check, message: &message };
        let known_as = own.as_ref().ok().and_then(|own| known::scenario(request.suite, &cell.provider, &about(own)));
        let at_file = Arc::new(Scenario { path: file.to_owned(), ..Scenario::clone(&cell.scenario) });
        let mut report = report.borrow_mut();
        let record = FindingRecord {
            setting: report.settings.len() - 1,
            file: file.to_owned(),
            description: self.source.about(case).description,
            path: case.path,
            step: failure.as_ref().and_then(|failure| failure.step),
            check: symptom.check,
            message,
            silent: symptom.is_silent(),
            cases: group.numbers.clone(),
            shrunk: group.shrunk || earlier,
            confirmed: failure.is_some() || self.earlier.iter().any(|own| own.path == file && own.cause.is_some()),
            repeat: matrix::repeat_command(&Cell { scenario: at_file, ..cell.clone() }, request.flags),
            cause: cause.to_owned(),
            known_as,
            earlier,
        };
        show::finding(report.findings.push_mut(record));
    }
}
