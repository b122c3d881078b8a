//! An exploration: draws cases, runs those that are valid, and groups the failures.

use std::{
    path::Path,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{TryStreamExt, stream};
use tfconform_base::{
    error::{Error, Result},
    terminal,
    version::Version,
};
use tfconform_format::{object::ObjectRef, scenario::Scenario};
use tfconform_judge::judge::Ending;
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::ProviderChoice,
};

use super::{
    case_runner::CaseRunner,
    files::Folder,
    finding::{self, Finding},
    input::{Input, nothing_to_explore},
    record::{CaseRecord, Report, SettingRecord},
    reduce::reduce,
    seeds::Seeds,
    setting::{self, Releases},
    show,
    source::{Drawn, Source},
    typed,
};
use crate::{
    matrix,
    report::{Record, Verdict},
};

/// For manifests, where there is no other budget.
const DEFAULT_CASES: usize = 100;
/// After this many in a row, the machine or the cluster is broken for every case.
const MOST_ERRORS: usize = 3;

/// How far to go on each provider, engine and cluster.
pub struct Budget {
    pub cases: Option<usize>,
    pub time: Option<Duration>,
    /// For each finding.
    pub shrink_runs: usize,
}

pub struct Search<'a> {
    pub runner: &'a Runner,
    pub input: &'a Input,
    pub resources: Option<&'a typed::Request<'a>>,
    pub seeds: Option<&'a Path>,
    pub budget: Budget,
    pub baseline: Option<&'a ProviderChoice>,
    /// Its known bugs mark the findings that are not news.
    pub suite: &'a [Arc<Scenario>],
    /// Those that a command needs to repeat a finding.
    pub flags: &'a [String],
    pub upgrade_from: Option<&'a Version>,
    /// Holds the CRDs of the cases that run.
    pub drafts: &'a Folder,
    pub out: &'a Folder,
}

/// What is known so far. It outlives a search that is interrupted.
pub struct Progress {
    report: Report,
    /// Those of manifests, each with its position in the report's settings.
    findings: Vec<(usize, Cell, Vec<Finding>)>,
}

impl Progress {
    pub fn new(seed: u64) -> Self {
        Self { report: Report::new(seed), findings: Vec::new() }
    }

    pub fn into_report(mut self, search: &Search) -> Report {
        for (setting, cell, findings) in &self.findings {
            self.report.findings.extend(findings.iter().filter_map(|finding| finding.record(*setting, cell, search)));
        }
        self.report
    }
}

impl Search<'_> {
    pub async fn explore(&self, cell: &Cell, progress: &mut Progress) -> Result<()> {
        let seeds = Seeds::load(&cell.provider.profile, self.seeds)?;
        if let Some(request) = self.resources {
            typed::explore(self, request, cell, &seeds, &mut progress.report).await?;
        }
        if self.input.manifests.is_empty() {
            return Ok(());
        }
        let releases = Releases::fetch(self, cell).await?;
        let setting = setting::record(self, cell, &releases).await?;
        let mut runner = CaseRunner::new(self.runner, cell, self.drafts, releases, seeds.second_writer).await?;
        let left_out = runner.admit(self.input).await?;
        if runner.subjects.is_empty() {
            return Err(nothing_to_explore(&left_out));
        }
        let (report, setting) = (&mut progress.report, SettingRecord { left_out, ..setting });
        show::start(&setting, runner.subjects.len(), "object", report.seed, runner.older.is_some());
        report.settings.push(setting);
        let (.., findings) = progress.findings.push_mut((report.settings.len() - 1, cell.clone(), Vec::new()));

        self.cases(&runner, report, findings).await?;
        show::shrinking(findings.len());
        let unconfirmed = reduce(&runner, findings, self.budget.shrink_runs, self.out).await?;
        report.settings.last_mut().expect("added above").unconfirmed = unconfirmed;
        runner.release().await
    }

    /// Results are taken in the order of the draws, so that a seed gives the same groups however runs overlap.
    async fn cases(&self, runner: &CaseRunner<'_>, report: &mut Report, findings: &mut Vec<Finding>) -> Result<()> {
        let (began, setting) = (Instant::now(), report.settings.len() - 1);
        let deadline = self.budget.time.and_then(|time| began.checked_add(time));
        let most = self.budget.cases.or(self.budget.time.is_none().then_some(DEFAULT_CASES));
        let draws = stream::try_unfold(Source::new(runner, report.seed), |mut source| async move {
            let is_spent = Some(source.given) == most;
            let next = if is_spent { None } else { source.next(deadline).await? };
            Ok::<_, Error>(next.map(|draw| ((draw, source.given, source.dropped), source)))
        });
        let runs = draws.map_ok(|(draw, number, dropped)| async move {
            let subject = &runner.subjects[draw.subject];
            let outcome = runner.run(subject, &draw.case, self.runner.options.mode).await?;
            let failed_before = outcome.failure().is_some() && !runner.is_news(subject, &draw.case).await?;
            Ok((draw, number, dropped, outcome, failed_before))
        });
        let mut results = pin!(runs.try_buffered(self.runner.options.jobs));
        let (bar, mut errors) = (most.map(terminal::progress), 0);
        while let Some((draw, number, dropped, outcome, failed_before)) = results.try_next().await? {
            let own = &mut report.settings[setting];
            (own.dropped, own.seconds) = (dropped, began.elapsed().as_secs_f64());
            let record = matrix::record_of(self.runner, runner.cell, &outcome, &[]);
            show::case(report.cases.push_mut(case_record(setting, number, &draw, record, failed_before)));
            bar.iter().for_each(|bar| bar.inc(1));
            errors = if matches!(outcome.ending, Ending::Error(_)) { errors + 1 } else { 0 };
            match outcome.ending {
                Ending::Failed(failure) if !failed_before => {
                    let finding = Finding::new(draw.subject, draw.case, failure, number);
                    finding::file_under(findings, finding, runner, self.out)?;
                }
                Ending::Error(cause) if errors == MOST_ERRORS => {
                    return Err(Error::Environment(format!("{MOST_ERRORS} cases in a row broke off: {cause}")));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `failed_before` says that the baseline does not pass the case either.
fn case_record(setting: usize, number: usize, draw: &Drawn, record: Record, failed_before: bool) -> CaseRecord {
    let Record { verdict, check, message, .. } = record;
    CaseRecord {
        setting,
        number,
        object: ObjectRef::of(&draw.case.before).to_string(),
        path: draw.case.path,
        change: draw.change,
        at: draw.at.clone(),
        backwards: draw.backwards,
        verdict: if failed_before { Verdict::KnownBug } else { verdict },
        check,
        message,
        earlier: false,
    }
}
