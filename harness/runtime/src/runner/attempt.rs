//! One attempt at a cell, on a lease that is ready: execute, judge, render.

use std::collections::BTreeSet;

use tfconform_base::Result;
use tfconform_format::program::{Program, Stop};
use tfconform_judge::{
    judge::{self, known_bugs},
    record::CRASH_NOTE,
    trace::Trace,
    transcript::{self, Redactor},
};

use super::{Cell, Outcome, Runner, trace_folder};
use crate::{
    execute::{Job, Journal, execute},
    sandbox::Lease,
    session::{self, Engine, Mode, ProviderBinary, ProviderChoice, Session, Workspace},
};

pub struct Attempt<'a> {
    pub runner: &'a Runner,
    pub cell: &'a Cell,
    pub program: &'a Program,
    pub lease: &'a Lease,
    pub other_clusters: &'a [(String, Lease)],
    pub engine: Engine,
    pub tested: &'a ProviderBinary,
    pub mode: Mode,
}

impl Attempt<'_> {
    pub async fn run(self, outcome: &mut Outcome) -> Result<Trace> {
        let Self { runner, cell, program, lease, other_clusters, engine, tested, mode } = self;
        let (scenario, options, folder) = (&*cell.scenario, &runner.options, runner.scratch.folder("run-")?);
        let journal = options.trace.as_deref().map(|root| trace_folder::of(root, cell, &lease.cluster().version));
        let journal = journal.map(Journal::new).transpose()?;
        // A kept provider's log is not in the engine's.
        let mode = if journal.is_some() { Mode::Fresh } else { mode };
        let session_options = session::Options { mode, limit: options.timeout, debug_log: journal.is_some() };
        let mut session =
            Session::new(Workspace::new(folder.path(), &lease.namespace)?, engine, &runner.schemas, session_options);

        let mut others = Vec::new();
        for (source, release) in &program.providers {
            others.push(ProviderChoice::release(options.profiles.get(source)?, release.clone()));
        }
        let job = Job {
            scenario,
            program,
            lease,
            other_clusters,
            tested,
            others: &others,
            engine: &cell.engine,
            copier: &runner.copier,
            binaries: &runner.binaries,
            schemas: &runner.schemas,
            checks: &options.checks,
            attach: options.attach.as_deref(),
            journal: journal.as_ref(),
            phase: &runner.phase,
        };
        let mut trace = execute(job, &mut session).await?;
        let conditions = known_bugs::Conditions {
            provider: &cell.provider.profile,
            version: &cell.provider.counts_as(),
            engine: cell.engine.name(),
            engine_version: cell.engine.version(),
            kubernetes: &lease.cluster().version,
        };
        trace.everywhere = known_bugs::everywhere(&options.everywhere, scenario, conditions);
        if program.stop == Stop::AtSharedError {
            // A batch has no verdict as a whole.
            return Ok(trace);
        }

        let bugs: Vec<_> = known_bugs::applying(scenario, conditions).collect();
        let (judgement, redactor) = (judge::judge(&trace, scenario, &bugs), Redactor::of(&trace));
        outcome.ending = judgement.ending(|text| redactor.redact(text));
        outcome.transcript = transcript::render(&trace, &judgement, &redactor);
        (outcome.known, outcome.is_unloadable) = (judgement.known, judgement.is_unloadable());
        outcome.has_unchecked = judgement.unchecked().next().is_some();
        // The frame's line number changes with each release, so it stays out of the transcript and its snapshot.
        let crashes = trace.steps.iter().filter_map(|step| step.work.as_ref()?.reply.crash()?.site.as_ref());
        let crashes = crashes.map(|site| format!("{CRASH_NOTE}{site}"));
        let notes = judgement.notes().map(|note| redactor.redact(&note)).chain(crashes);
        outcome.notes = Vec::from_iter(BTreeSet::from_iter(notes));

        if let Some(journal) = journal {
            journal.finish(&trace, &outcome.transcript)?;
            outcome.trace_folder = Some(journal.folder);
        }
        if options.keep {
            session::hand_over(&session, &lease.cluster().kubeconfig)?;
            let _ = folder.keep();
            outcome.kept = Some(session.workspace.folder.clone());
        }
        Ok(trace)
    }
}
