//! The walk over a program's steps, and the final destroy.

use tfconform_base::{Result, scratch};
use tfconform_format::{
    module::kubeconfig_of,
    program::{Expected, Instruction, Operation},
    scenario::Check,
};
use tfconform_judge::{
    engine::Command,
    judge,
    trace::{StepTrace, Trace},
};

use super::{
    Job,
    context::Context,
    driver::Driver,
    execution::{Configurations, Execution, StepResult},
    inquiry, operations, present, sensitive,
};
use crate::session::Session;

/// The session has its engine, and no provider yet.
pub async fn execute<'s>(job: Job<'_>, session: &mut Session<'s>) -> Result<Trace> {
    let context = Context::new(job).await?;
    let mut run = start(&context, session)?;
    if !job.program.is_rehearsal() {
        present::create(&context, present::Namespaces::Make).await?;
    }
    Box::pin(all_steps(&mut run)).await;
    sensitive::gather(&context, &run.driver, &mut run.trace).await;
    Ok(run.trace)
}

fn start<'a, 's>(context: &'a Context<'a>, session: &'a mut Session<'s>) -> Result<Execution<'a, 's>> {
    let job = context.job;
    let names = [""].into_iter().chain(job.other_clusters.iter().map(|(name, _)| name.as_str()));
    for (name, cluster) in names.zip(context.clusters()) {
        scratch::write(&kubeconfig_of(&session.workspace.kubeconfig(), name), &cluster.recorder.kubeconfig)?;
    }
    let trace = Trace {
        namespace: job.lease.namespace.clone(),
        folder: session.workspace.root.display().to_string(),
        counted_checks: [job.checks, &job.scenario.checks].concat(),
        stop: job.program.stop,
        ..Trace::default()
    };
    let current = job.program.first.clone();
    let configurations = Configurations { current, last_planned: None, was_refused: false, saved: None };
    let (inventory, examiner, observer) = Default::default();
    Ok(Execution { driver: Driver::new(context, session)?, configurations, inventory, examiner, observer, trace })
}

async fn all_steps(run: &mut Execution<'_, '_>) {
    let job = run.driver.context.job;
    for Instruction { title, name, operation, expected, phase } in &job.program.steps {
        if phase.is_some_and(|phase| !judge::rehearsal::is_due(&run.trace, phase)) {
            continue;
        }
        job.phase.send_if_modified(|last| std::mem::replace(last, *phase) != *phase);
        let title = name.as_ref().map_or(title.clone(), |name| format!("{title} ({name})"));
        if !matches!(operation, Operation::Use(_) | Operation::Configure(_) | Operation::Switch(_)) {
            // So that the step names all its providers. It meets an obstacle again when it stages its files.
            let _ = run.driver.load(&run.configurations.current).await;
        }
        begin(run, Some(run.trace.steps.len() + 1), title, expected);
        // The fresh create is kept apart only on the first cluster.
        run.trace.current().expected.skipped_checks.extend((!job.other_clusters.is_empty()).then_some(Check::Live));
        if let Operation::Apply(_, Some(meanwhile)) = operation {
            run.trace.current().meanwhile = meanwhile.writes.iter().map(|(title, _)| title.clone()).collect();
        }
        let mut outcome = operations::perform(run, operation).await;
        if let Some(phase) = phase {
            run.trace.current().obstacles.extend(outcome.err());
            outcome = Box::pin(run.observer.record(&run.driver, &mut run.trace, *phase)).await.map_err(Into::into);
        }
        if !end(run, outcome).await {
            return;
        }
    }
    if job.program.is_rehearsal() {
        return;
    }
    let skipped_checks = job.scenario.skip_checks.clone();
    begin(run, None, String::new(), &Expected { skipped_checks, ..Expected::default() });
    let outcome = final_destroy(run).await;
    end(run, outcome).await;
}

fn begin(run: &mut Execution<'_, '_>, number: Option<usize>, title: String, expected: &Expected) {
    let (expected, providers) = (run.driver.context.rendering().expected(expected), run.driver.providers());
    run.driver.context.job.journal.inspect(|journal| journal.begin(number, &title));
    run.trace.steps.push(StepTrace { number, title, expected, providers, ..StepTrace::default() });
}

/// Completes the trace of the step under way.
fn record(run: &mut Execution<'_, '_>, outcome: StepResult) {
    let step = run.trace.current();
    step.obstacles.extend(outcome.err());
    if step.work.is_some() {
        let noted = run.driver.note(step);
        step.obstacles.extend(noted.err().map(Into::into));
        let state = run.driver.session.workspace.state();
        run.trace.sensitive.extend(state.iter().flat_map(|state| state.sensitive_values()).cloned());
    }
}

/// Says whether the run goes on.
async fn end(run: &mut Execution<'_, '_>, outcome: StepResult) -> bool {
    record(run, outcome);
    let next = judge::after_step(&run.trace);
    if next.needs_inquiry {
        let step = run.trace.current();
        let obstacle = inquiry::inquire(&run.driver, &run.configurations.current, step).await.err();
        step.obstacles.extend(obstacle);
    }
    next.goes_on
}

async fn final_destroy(run: &mut Execution<'_, '_>) -> StepResult {
    let is_empty = run.driver.session.workspace.state()?.instances().next().is_none() && run.inventory.is_empty();
    let configurations = &mut run.configurations;
    if let Some(planned) = configurations.last_planned.take().filter(|_| configurations.was_refused) {
        configurations.current = planned;
    }
    if (!is_empty || !run.driver.tested_has_run) && !run.trace.current().expected.skips(Check::Destroys) {
        run.trace.current().title = "final destroy".into();
        operations::perform(run, &Operation::Destroy).await?;
    }
    if run.driver.tested_has_run || !run.trace.current().succeeded() {
        return Ok(());
    }
    // No run may pass on a binary that was never loaded.
    run.driver.use_provider(run.driver.context.job.tested.clone())?;
    run.driver.stage(&run.configurations.current).await?;
    let step = run.trace.current();
    step.providers = run.driver.providers();
    let command = Command::Plan { out: "load.tfplan", refresh: false, destroy: true };
    run.driver.run(command, step.work.get_or_insert_default()).await.map(drop)
}
