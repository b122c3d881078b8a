//! The steps of a rehearsal. Unlike a scenario's, they go on past a finding, so that the answer lists every risk.

use std::{collections::BTreeSet, sync::Arc};

use tfconform_base::error::Result;
use tfconform_format::{
    module::{Inputs, SafeCopy},
    program::{Expected, Operation, PlanFlags},
    provider::Role,
    scenario::Check,
};
use tfconform_judge::trace::{LiveObject, Phase, Trace, Upgrade};

use super::{
    Job,
    context::Context,
    execution::{Execution, StepResult},
    inquiry,
    modules::Prepared,
    operations, sensitive, steps,
};
use crate::session::{EngineChoice, ProviderChoice, Session};

const FLAGS: PlanFlags = PlanFlags { refresh: true, destroy: false };

/// The programs and the configuration on one side of an upgrade.
#[derive(Clone)]
pub struct Side {
    pub engine: EngineChoice,
    pub providers: Vec<ProviderChoice>,
    pub inputs: Arc<Inputs>,
}

/// What a rehearsal did.
pub struct Rehearsed {
    pub trace: Trace,
    pub upgrade: Upgrade,
    /// The copies that the old and the new programs were given.
    pub copies: [Option<SafeCopy>; 2],
    /// The namespaces that were made for the module.
    pub namespaces: BTreeSet<String>,
}

/// `job.tested` is one of the new providers. `progress` hears of each phase as it begins.
pub async fn rehearse(
    job: Job<'_>,
    session: &mut Session<'_>,
    [old, new]: [&Side; 2],
    progress: &dyn Fn(Phase),
) -> Result<Rehearsed> {
    let context = Context::new(job).await?;
    let run = steps::start(&context, session)?;
    let mut walk = Walk { run, upgrade: Upgrade::default(), copies: [None, None], old, new, progress };
    Box::pin(walk.all()).await;
    let Walk { mut run, upgrade, copies, .. } = walk;
    sensitive::gather(&context, &run.driver, &mut run.trace).await;
    let copies = copies.map(|prepared| prepared.map(|prepared| prepared.copy.clone()));
    Ok(Rehearsed { trace: run.trace, upgrade, copies, namespaces: run.driver.modules.namespaces })
}

struct Walk<'a, 's> {
    run: Execution<'a, 's>,
    upgrade: Upgrade,
    copies: [Option<Arc<Prepared>>; 2],
    old: &'a Side,
    new: &'a Side,
    progress: &'a dyn Fn(Phase),
}

impl Walk<'_, '_> {
    /// Ends at the first phase that fails.
    async fn all(&mut self) -> Option<()> {
        self.phase(Phase::OldApply).await?;
        self.phase(Phase::OldPlan).await?;
        // What the old programs change at every apply is not the upgrade's doing. A second apply shows what that is.
        if self.run.trace.current().work.as_ref()?.reply.changes {
            self.phase(Phase::OldApplyAgain).await?;
            self.phase(Phase::OldPlanAgain).await?;
        }
        self.phase(Phase::NewApply).await?;
        self.phase(Phase::NewPlan).await?;
        self.phase(Phase::WayBack).await
    }

    async fn phase(&mut self, phase: Phase) -> Option<()> {
        (self.progress)(phase);
        let ready = self.switch(phase).await;
        let mut skipped_checks = vec![Check::InPlace, Check::Converges];
        skipped_checks.extend((!phase.is_new()).then_some(Check::Live));
        let number = self.run.trace.steps.len() + 1;
        steps::begin(
            &mut self.run,
            Some(number),
            phase.to_string(),
            &Expected { skipped_checks, ..Expected::default() },
        );
        self.run.trace.current().providers.iter_mut().for_each(|provider| provider.is_tested = phase.is_new());
        self.upgrade.phases.push(phase);

        let operation = if phase.applies() { Operation::Apply(Some(FLAGS), None) } else { Operation::Plan(FLAGS) };
        let outcome = async {
            ready?;
            operations::perform(&mut self.run, &operation).await?;
            if self.run.trace.current().succeeded() {
                Ok(())
            } else {
                inquiry::inquire(&self.run.driver, &self.run.configurations.current, self.run.trace.current()).await
            }
        };
        let outcome = outcome.await;
        steps::record(&mut self.run, outcome);
        self.run.trace.current().succeeded().then_some(())?;
        if phase.applies() {
            let held = self.run.inventory.held().filter(|entry| entry.role != Role::Ignored);
            let objects = held.filter_map(|entry| {
                let (location, owner) = (entry.location.identity(), entry.owner.clone());
                Some(LiveObject { location, owner, object: entry.live.clone()? })
            });
            self.upgrade.objects.push((phase, objects.collect()));
        }
        Some(())
    }

    async fn switch(&mut self, phase: Phase) -> StepResult {
        let (side, run) = (if phase.is_new() { self.new } else { self.old }, &mut self.run);
        operations::use_engine(&mut run.driver, &side.engine).await?;
        run.driver.modules.releases.clone_from(&side.providers);
        let main = &run.driver.context.job.tested.choice.profile;
        for choice in side.providers.iter().filter(|choice| choice.profile.is(&main.source)) {
            run.driver.use_provider(operations::fetch(run.driver.context, choice).await?)?;
        }
        run.configurations.current.module = Some(side.inputs.clone());
        self.copies[usize::from(phase.is_new())] = run.driver.load(&run.configurations.current).await?;
        Ok(())
    }
}
