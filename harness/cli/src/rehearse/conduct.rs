//! Runs one rehearsal, on a cluster and in a session of its own.

use std::path::Path;

use tfconform_base::{
    error::{Error, Result},
    version::Range,
};
use tfconform_format::{
    program::{Configuration, Program, Stop},
    scenario::{Crd, CrdFolders, namespace::Scopes},
};
use tfconform_judge::trace::Phase;
use tfconform_runtime::{
    execute::{self, Job, Journal, Side},
    runner::{Cell, Runner},
    session::{self, Mode, ProviderChoice, Session, Workspace},
};

use super::{Rehearsal, assess::assess};
use crate::suite;

/// Is it safe to go from `old` to `new`? Both list the same providers in the same order, and at least one.
pub struct Question {
    pub old: Side,
    pub new: Side,
    pub kubernetes: Option<Range>,
    /// The CRDs that the user's cluster has, and that the folder does not make.
    pub crds: Vec<Crd>,
}

impl Question {
    /// Each provider's old and new release.
    pub fn providers(&self) -> impl Iterator<Item = (&ProviderChoice, &ProviderChoice)> {
        self.old.providers.iter().zip(&self.new.providers)
    }

    pub fn changes_folder(&self) -> bool {
        self.old.inputs.folder != self.new.inputs.folder
    }
}

/// Fills `rehearsal` in. `progress` hears of each phase as it begins.
pub async fn conduct(
    question: &Question,
    runner: &Runner,
    progress: &dyn Fn(Phase),
    rehearsal: &mut Rehearsal,
) -> Result<()> {
    let Question { old, new, kubernetes, crds } = question;
    // The executor takes its settings from a scenario, and a rehearsal has none but the defaults.
    let scenario =
        suite::from_text("description: A rehearsal.\nsteps: [plan]", "", Path::new(""), &CrdFolders::default())?;
    let (provider, engine) = (new.providers[0].clone(), new.engine.clone());
    let cell = Cell { scenario: scenario.into(), provider, engine, kubernetes: kubernetes.clone() };
    let program = Program {
        stop: Stop::AtError,
        crds: crds.clone(),
        first: Configuration { module: Some(old.inputs.clone()), ..Configuration::default() },
        providers: Vec::new(),
        steps: Vec::new(),
        scopes: Scopes::with(crds.iter().map(|crd| &crd.object)),
    };
    let (engine, tested, lease) = tokio::try_join!(
        runner.binaries.engine(&old.engine),
        runner.binaries.provider(&cell.provider, &cell.engine),
        runner.lease(&cell, &program),
    )?;
    rehearsal.kubernetes = Some(lease.cluster().version.to_string());

    let (folder, journal) =
        (runner.scratch.folder("run-")?, runner.options.trace.clone().map(Journal::new).transpose()?);
    let options = session::Options { mode: Mode::Fresh, limit: runner.options.timeout, debug_log: journal.is_some() };
    let mut session = Session::new(Workspace::new(folder.path(), &lease.namespace)?, engine, &runner.schemas, options);
    let job = Job {
        scenario: &cell.scenario,
        program: &program,
        lease: &lease,
        tested: &tested,
        others: &new.providers,
        engine: &cell.engine,
        copier: &runner.copier,
        binaries: &runner.binaries,
        schemas: &runner.schemas,
        checks: &[],
        attach: None,
        journal: journal.as_ref(),
    };
    let rehearsed = execute::rehearse(job, &mut session, [old, new], progress).await?;
    if let Some(last_words) = lease.cluster().post_mortem() {
        return Err(Error::Environment(format!("the cluster died: {last_words}")));
    }
    assess(question, &rehearsed, rehearsal);
    let shown = anstream::adapter::strip_str(&super::render::terminal(rehearsal)).to_string();
    journal.map_or(Ok(()), |journal| journal.finish(&rehearsed.trace, &shown))
}
