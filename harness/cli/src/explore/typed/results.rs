//! Puts the answers of an exploration into its report, and turns each new cause into a finding.

use std::{cell::RefCell, collections::HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use tfconform_base::error::{Error, Result};
use tfconform_format::scenario::Check;

use super::{
    batch::Answer,
    case::Case,
    catalog::Catalog,
    coverage::Tally,
    findings::{Group, written_before},
    trials::Trials,
};
use crate::{
    explore::{
        case::Lifecycle,
        finding::repeat_command,
        known,
        record::{CaseRecord, FindingRecord, Report, SettingRecord},
        search::Search,
        show,
    },
    report::Verdict,
};

pub struct Results<'a, 'r> {
    report: &'r mut Report,
    catalog: &'a Catalog,
    /// Those whose coverage is reported.
    types: &'a [&'a str],
    pub tally: Tally,
    /// How many cases count against the budget.
    pub spent: usize,
    recorded: HashSet<String>,
    numbered: usize,
    /// By cause: those that are not findings yet.
    groups: IndexMap<String, Group<'a>>,
}

impl<'a, 'r> Results<'a, 'r> {
    /// The results are those of the report's last setting.
    pub fn new(report: &'r mut Report, catalog: &'a Catalog, types: &'a [&'a str]) -> Self {
        let (tally, spent, recorded, numbered, groups) = Default::default();
        Self { report, catalog, types, tally, spent, recorded, numbered, groups }
    }

    pub fn setting(&mut self) -> &mut SettingRecord {
        self.report.settings.last_mut().expect("the search has added it")
    }

    pub fn has_unsettled_groups(&self) -> bool {
        !self.groups.is_empty()
    }

    /// `label` is a type, or a resource of the user's.
    pub fn leave_out(&mut self, label: &str, reason: &str) {
        self.setting().left_out.push(format!("{label} {reason}"));
        self.tally.leave_out(label, reason);
    }

    pub fn update_coverage(&mut self) {
        self.setting().coverage = (!self.types.is_empty()).then(|| self.tally.coverage(self.catalog, self.types));
    }

    /// A case counts once, however often the search comes to it.
    pub fn add(&mut self, case: &Case<'a>, answer: &Answer, earlier: bool) {
        let (verdict, failure) = match answer {
            Answer::Passed(_) => (Verdict::Pass, None),
            Answer::Failed(failure) => (Verdict::Fail, Some(failure)),
            Answer::FailedBefore(failure) => (Verdict::KnownBug, Some(failure)),
            Answer::Refused { .. } | Answer::Unsupported(_) => (Verdict::Unsupported, None),
            Answer::Broken(_) => (Verdict::Error, None),
        };
        match verdict {
            _ if case.path == Lifecycle::Create => {}
            Verdict::Unsupported | Verdict::Error => {
                self.tally.not_tried(case.subject.resource_type, &case.names, answer.message().unwrap_or_default());
            }
            _ => self.tally.tried(case.subject.resource_type, &case.names),
        }
        if !self.recorded.insert(case.key()) {
            return;
        }
        if matches!(answer, Answer::Refused { .. }) {
            self.setting().dropped += 1;
            return;
        }
        self.numbered += 1;
        let (setting, number) = (self.report.settings.len() - 1, self.numbered);
        let record = self.report.cases.push_mut(CaseRecord {
            setting,
            number,
            object: case.subject.resource_type.to_owned(),
            path: case.path,
            change: case.change,
            at: case.names.join("."),
            backwards: case.backwards,
            verdict,
            check: failure.map(|failure| failure.check),
            message: answer.message().map(str::to_owned),
            earlier,
        });
        if !earlier && matches!(verdict, Verdict::Fail | Verdict::Error) {
            show::case(record);
        }
        let Answer::Failed(failure) = answer else { return };
        let is_own =
            |finding: &&mut FindingRecord| finding.setting == setting && finding.cause.as_ref() == Some(&failure.cause);
        if let Some(finding) = self.report.findings.iter_mut().find(is_own) {
            return finding.cases.push(number);
        }
        let new = || Group { case: case.clone(), failure: failure.clone(), numbers: Vec::new(), shrunk: true };
        let group = self.groups.entry(failure.cause.clone()).or_insert_with(new);
        group.numbers.push(number);
        group.add(case.clone(), failure.clone());
    }
}

/// Shrinks, confirms and writes each group. One that an earlier run has written keeps its file.
pub async fn settle(results: &RefCell<Results<'_, '_>>, trials: &Trials<'_>, search: &Search<'_>) -> Result<()> {
    let (groups, before) = (std::mem::take(&mut results.borrow_mut().groups), written_before(search.out));
    results.borrow_mut().update_coverage();
    show::shrinking(groups.keys().filter(|cause| !before.contains_key(*cause)).count());
    let before = &before;
    let settled = stream::iter(groups).map(|(cause, mut group)| async move {
        let (file, step) = match before.get(&cause) {
            Some(file) => (file.clone(), None),
            None => {
                group.shrink(trials, search.budget.shrink_runs).await?;
                let Some(failure) = group.confirm(trials).await? else {
                    let (case, message) = (group.case.description(), &group.failure.message);
                    results.borrow_mut().setting().unconfirmed.push(format!("{case} {message}"));
                    return Ok(());
                };
                group.failure.message = failure.message;
                (group.save(trials, search.out)?, failure.step)
            }
        };
        let (case, failure, report) = (&group.case, &group.failure, &mut results.borrow_mut().report);
        let (resource_type, hcl) = (case.subject.resource_type, case.hcl());
        let subject = known::About::Resource(known::Resource { resource_type, attribute: &case.names, hcl: &hcl });
        report.findings.push(FindingRecord {
            setting: report.settings.len() - 1,
            repeat: repeat_command(trials.cell, &file, search.flags),
            file,
            description: case.description(),
            path: case.path,
            step,
            check: failure.check,
            message: failure.message.clone(),
            silent: !matches!(failure.check, Check::Succeeds | Check::Destroys),
            cases: group.numbers.clone(),
            shrunk: group.shrunk,
            confirmed: true,
            known_as: known::scenario(search.suite, &trials.cell.provider, subject, failure.check, &failure.message),
            earlier: before.contains_key(&cause),
            cause: Some(cause),
        });
        Ok::<_, Error>(())
    });
    settled.buffer_unordered(trials.runner.options.jobs).try_collect().await
}
