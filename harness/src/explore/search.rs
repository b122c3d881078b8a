//! An exploration: draws cases, runs those that are valid, and groups the failures.

use std::{
    collections::HashSet,
    pin::pin,
    time::{Duration, Instant},
};

use futures::{TryStreamExt, stream};

use super::{
    bench::Bench,
    case::{Case, Lifecycle},
    files::Folder,
    finding::{self, Finding},
    input::{Input, nothing_to_explore},
    record::{CaseRecord, Report, Setting},
    reduce::reduce,
    schedule::{Draw, Schedule},
    show,
};
use crate::{
    error::{Error, Result},
    judge::Ending,
    matrix,
    object::ObjectRef,
    report::{EngineRecord, ProviderRecord, Record},
    runner::{Cell, Runner},
    session::Build,
    terminal,
    version::Version,
};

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
    pub budget: Budget,
    pub upgrade_from: Option<&'a Version>,
    /// Holds the CRDs of the cases that run.
    pub drafts: &'a Folder,
    pub out: &'a Folder,
}

/// What is known so far. It outlives a search that is interrupted.
pub struct Progress {
    report: Report,
    /// For each setting of the report.
    findings: Vec<(Cell, Vec<Finding>)>,
}

impl Progress {
    pub fn new(seed: u64) -> Self {
        Self { report: Report::new(seed), findings: Vec::new() }
    }

    /// `flags` are those that a command needs to repeat a finding.
    pub fn into_report(mut self, flags: &[String]) -> Report {
        for (setting, (cell, findings)) in self.findings.iter().enumerate() {
            self.report.findings.extend(findings.iter().filter_map(|finding| finding.record(setting, cell, flags)));
        }
        self.report
    }
}

impl Search<'_> {
    pub async fn explore(&self, cell: &Cell, progress: &mut Progress) -> Result<()> {
        let mut bench = Bench::new(self.runner, cell, self.drafts, self.upgrade_from).await?;
        let left_out = bench.admit(self.input).await?;
        if bench.subjects.is_empty() {
            return Err(nothing_to_explore(&left_out));
        }
        let (report, setting) = (&mut progress.report, self.setting(&bench, left_out).await?);
        show::start(&setting, bench.subjects.len(), report.seed, bench.older.is_some());
        report.settings.push(setting);
        let (_, findings) = progress.findings.push_mut((cell.clone(), Vec::new()));

        self.cases(&bench, report, findings).await?;
        show::shrinking(findings.len());
        let unconfirmed = reduce(&bench, findings, self.budget.shrink_runs, self.out).await?;
        report.settings.last_mut().expect("added above").unconfirmed = unconfirmed;
        bench.plain.lease.release().await
    }

    async fn setting(&self, bench: &Bench<'_>, left_out: Vec<String>) -> Result<Setting> {
        let Cell { provider, engine, .. } = bench.cell;
        let path = if let Build::Path { path, .. } = &provider.build { Some(path.display().to_string()) } else { None };
        let sha256 = self.runner.binaries.provider(provider, engine).await?.sha256;
        let (source, version) = (provider.profile.source.clone(), provider.version().cloned());
        Ok(Setting {
            provider: ProviderRecord { source, version, sha256, path },
            engine: EngineRecord { name: engine.name(), version: engine.version().clone() },
            kubernetes: bench.plain.lease.cluster().version.to_string(),
            left_out,
            dropped: 0,
            seconds: 0.0,
            unconfirmed: Vec::new(),
        })
    }

    /// Results are taken in the order of the draws, so that a seed gives the same groups however runs overlap.
    async fn cases(&self, bench: &Bench<'_>, report: &mut Report, findings: &mut Vec<Finding>) -> Result<()> {
        let (began, setting) = (Instant::now(), report.settings.len() - 1);
        let deadline = self.budget.time.and_then(|time| began.checked_add(time));
        let draws = stream::try_unfold(Source::new(bench, report.seed), |mut source| async move {
            let is_spent = Some(source.given) == self.budget.cases;
            let next = if is_spent { None } else { source.next(deadline).await? };
            Ok::<_, Error>(next.map(|draw| ((draw, source.given, source.dropped), source)))
        });
        let runs = draws.map_ok(|(draw, number, dropped)| async move {
            let outcome = bench.run(&bench.subjects[draw.subject], &draw.case, self.runner.options.mode).await?;
            Ok((draw, number, dropped, outcome))
        });
        let mut results = pin!(runs.try_buffered(self.runner.options.jobs));
        let (bar, mut errors) = (self.budget.cases.map(terminal::progress), 0);
        while let Some((draw, number, dropped, outcome)) = results.try_next().await? {
            let own = &mut report.settings[setting];
            (own.dropped, own.seconds) = (dropped, began.elapsed().as_secs_f64());
            let record = matrix::record_of(self.runner, bench.cell, &outcome, &[]);
            show::case(report.cases.push_mut(case_record(setting, number, &draw, record)));
            bar.iter().for_each(|bar| bar.inc(1));
            errors = if matches!(outcome.ending, Ending::Error(_)) { errors + 1 } else { 0 };
            match outcome.ending {
                Ending::Failed(failure) => {
                    let finding = Finding::new(draw.subject, draw.case, failure, number);
                    finding::file_under(findings, finding, bench, self.out)?;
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

fn case_record(setting: usize, number: usize, draw: &Draw, record: Record) -> CaseRecord {
    let Record { verdict, check, message, .. } = record;
    CaseRecord {
        setting,
        number,
        object: ObjectRef::of(&draw.case.before).to_string(),
        path: draw.case.path,
        change: draw.change.kind,
        at: draw.change.at.to_string(),
        backwards: draw.backwards,
        verdict,
        check,
        message,
    }
}

/// The schedule, without its repeats and the cases that the server refuses.
struct Source<'a> {
    bench: &'a Bench<'a>,
    schedule: Schedule,
    seen: HashSet<Case>,
    given: usize,
    dropped: usize,
}

impl<'a> Source<'a> {
    fn new(bench: &'a Bench<'a>, seed: u64) -> Self {
        let subjects: Vec<_> = bench.subjects.iter().map(|subject| (&subject.object, &subject.schema)).collect();
        let mut paths = Lifecycle::EXPLORED.to_vec();
        paths.retain(|path| *path != Lifecycle::Upgrade || bench.older.is_some());
        Self { bench, schedule: Schedule::new(&subjects, &paths, seed), seen: HashSet::new(), given: 0, dropped: 0 }
    }

    async fn next(&mut self, deadline: Option<Instant>) -> Result<Option<Draw>> {
        while let Some(draw) = self.schedule.draw().filter(|_| deadline.is_none_or(|end| Instant::now() < end)) {
            let subject = &self.bench.subjects[draw.subject];
            if let Some(both) = draw.change.both_alternatives(&subject.object)
                && self.bench.plain.refuses_to_create(&subject.at, &both).await?.is_none()
            {
                continue;
            }
            if !self.seen.insert(draw.case.clone()) {
                continue;
            }
            if self.bench.refusal(subject, &draw.case).await?.is_none() {
                self.schedule.advance();
                self.given += 1;
                return Ok(Some(draw));
            }
            self.dropped += 1;
        }
        Ok(None)
    }
}
