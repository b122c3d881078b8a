//! `plan` and `apply`, and the evidence that the checks after an apply need.

use std::pin::pin;

use tfconform_format::{
    program::{Meanwhile, PlanFlags},
    provider::Role,
    scenario::Check,
};
use tfconform_judge::{
    engine::Command,
    trace::{Objects, Obstacle, StepKind, Work},
};

use super::{fault, write};
use crate::execute::{
    dry_runs::dry_runs,
    execution::{Execution, Outcome, PlanFile, is_decided},
    twin, waiting,
};

const SAVED: &str = "saved.tfplan";
const OWN: &str = "step.tfplan";

pub async fn plan(run: &mut Execution<'_, '_>, flags: PlanFlags) -> Outcome {
    run.configurations.saved = make_plan(run, flags, SAVED).await?;
    fault::disarm(run);
    Ok(())
}

pub async fn apply(run: &mut Execution<'_, '_>, flags: Option<PlanFlags>, meanwhile: Option<&Meanwhile>) -> Outcome {
    run.trace.current().kind = StepKind::Apply;
    let planned = match (flags, run.configurations.saved.take()) {
        (Some(flags), _) => make_plan(run, flags, OWN).await?,
        (None, None) => return Err(Obstacle::Broken("there is no saved plan, because the `plan` step failed".into())),
        (None, Some(saved)) => {
            // A saved plan is applied by a provider that has not seen it made.
            run.driver.session.restart_providers();
            run.trace.current().saved_plan = Some(saved.plan.clone());
            Some(saved)
        }
    };
    let Some(planned) = planned else {
        fault::disarm(run);
        return Ok(());
    };
    if planned.destroys {
        run.trace.current().kind = StepKind::Destroy;
    }

    let before = run.inventory.refresh(run.context, run.driver.session).await?;
    let live_before =
        run.inventory.held().filter_map(|entry| Some((entry.location.identity(), entry.live.clone()?))).collect();
    run.driver.stage(&planned.configuration).await?;
    apply_file(run, planned.path, meanwhile).await?;
    note_objects(run, before).await?;

    let (state, has_failed) = (run.driver.session.workspace.state()?, !run.trace.current().succeeded());
    run.driver
        .imports
        .retain(|import| has_failed && !state.instances().any(|instance| instance.address == import.address));
    if run.trace.is_batch {
        let live = run.inventory.held().filter(|entry| entry.role != Role::Ignored);
        run.trace.current().live = live.filter_map(|entry| entry.owner.clone().zip(entry.live.clone())).collect();
    }
    let goes_on = !has_failed || (run.trace.is_batch && run.trace.current().lets_batch_go_on());
    if !goes_on || planned.destroys || is_decided(&run.trace) {
        return Ok(());
    }
    if !run.trace.current().expected.skips(Check::Live) {
        let found = dry_runs(run.context, &planned.configuration, &run.manifests, &run.trace.steps).await?;
        run.trace.current().dry_runs = found;
        twin::compare(run, &planned.configuration, live_before).await?;
    }
    run.manifests.note_applied(run.context, &planned.configuration).await?;
    if run.trace.current().expected.skips(Check::Converges) || is_decided(&run.trace) {
        return Ok(());
    }
    run.driver.stage(&planned.configuration).await?;
    let work = run.trace.current().next_plan.insert(Work::default());
    run.driver.plan(OWN, PlanFlags { refresh: true, destroy: false }, work).await?;
    if work.reply.changes { run.driver.show_plan(OWN, work).await } else { Ok(()) }
}

/// Ends a command that may have changed objects. `before` are those that there were.
pub(super) async fn note_objects(run: &mut Execution<'_, '_>, before: Vec<tfconform_judge::trace::Object>) -> Outcome {
    fault::disarm(run);
    let after = run.inventory.refresh(run.context, run.driver.session).await?;
    let step = run.trace.current();
    step.objects = Some(Objects { before, after });
    step.exchanges()
        .filter(|write| write.injected)
        .for_each(|write| run.inventory.release_unless_owned(&write.location));
    run.inventory.release_orphans(run.driver.session.workspace.state()?);
    Ok(())
}

/// `None` if the plan failed.
async fn make_plan(run: &mut Execution<'_, '_>, flags: PlanFlags, path: &'static str) -> Outcome<Option<PlanFile>> {
    let (configuration, work) = (run.configurations.current.clone(), run.trace.current().work.get_or_insert_default());
    run.driver.stage(&configuration).await?;
    run.driver.plan(path, flags, work).await?;
    run.driver.show_plan(path, work).await?;
    run.configurations.was_refused = work.plan.is_none();
    let Some(plan) = work.plan.clone() else { return Ok(None) };
    if configuration.module.is_some() {
        run.driver.modules.make_namespaces(run.context, &plan).await?;
    }
    run.configurations.last_planned = Some(configuration.clone());

    let is_imported = |address: &str| flags.destroy || plan.change(address).is_some_and(|change| change.imports());
    if let Some(import) = run.driver.imports.iter().find(|import| !is_imported(&import.address)) {
        let address = &import.address;
        return Err(Obstacle::Broken(format!(
            "the import block for {address} imported nothing, since that is in state already; `forget` it first"
        )));
    }
    Ok(Some(PlanFile { path, plan, configuration, destroys: flags.destroy }))
}

async fn apply_file(run: &mut Execution<'_, '_>, plan: &str, meanwhile: Option<&Meanwhile>) -> Outcome {
    let step = run.trace.current();
    let delay = meanwhile.and_then(|meanwhile| meanwhile.after).unwrap_or_default();
    let mut running = pin!(run.driver.run_patiently(Command::Apply { plan }, step.work.get_or_insert_default(), delay));
    if let Some(meanwhile) = meanwhile {
        tokio::select! {
            ended = &mut running => {
                step.meanwhile_never_ran = true;
                return ended.map(drop);
            }
            () = waiting::until_due(run.context, meanwhile) => {}
        }
        for (_, change) in &meanwhile.writes {
            write::write(run.context, &mut run.inventory, &run.configurations.current, change).await?;
        }
    }
    running.await.map(drop)
}
