//! `plan`, `apply` and `destroy`.

use std::pin::pin;

use tfconform_format::program::{Configuration, Meanwhile, PlanFlags};
use tfconform_judge::{
    engine::Command,
    trace::{Object, Objects, Obstacle, StepKind, StepTrace},
};

use super::{fault, write};
use crate::execute::{
    driver::Driver,
    execution::{Configurations, PlanFile, StepResult},
    inventory::Inventory,
    settling, unready, waiting,
};

pub const SAVED: &str = "saved.tfplan";
const OWN: &str = "step.tfplan";

/// Plans into the file at `path`. `None` if that failed.
pub async fn plan(
    driver: &mut Driver<'_, '_>,
    configurations: &mut Configurations,
    step: &mut StepTrace,
    flags: PlanFlags,
    path: &'static str,
) -> StepResult<Option<PlanFile>> {
    let (configuration, work) = (configurations.current.clone(), step.work.get_or_insert_default());
    driver.stage(&configuration).await?;
    driver.plan(path, flags, work).await?;
    driver.show_plan(path, work).await?;
    configurations.was_refused = work.plan.is_none();
    let Some(plan) = work.plan.clone() else { return Ok(None) };
    if configuration.module.is_some() {
        driver.modules.make_namespaces(driver.context, &plan).await?;
    }
    configurations.last_planned = Some(configuration.clone());

    let is_imported = |address: &str| flags.destroy || plan.change(address).is_some_and(|change| change.imports());
    if let Some(import) = driver.imports.iter().find(|import| !is_imported(&import.address)) {
        let address = &import.address;
        return Err(Obstacle::Broken(format!(
            "the import block for {address} imported nothing, since that is in state already; `forget` it first"
        )));
    }
    Ok(Some(PlanFile { path, plan, configuration, destroys: flags.destroy }))
}

/// The plan that an `apply` step is to apply: a new one, or with no flags the saved one.
pub async fn plan_to_apply(
    driver: &mut Driver<'_, '_>,
    configurations: &mut Configurations,
    step: &mut StepTrace,
    flags: Option<PlanFlags>,
) -> StepResult<Option<PlanFile>> {
    step.kind = StepKind::Apply;
    match (flags, configurations.saved.take()) {
        (Some(flags), _) => plan(driver, configurations, step, flags, OWN).await,
        (None, None) => Err(Obstacle::Broken("there is no saved plan, because the `plan` step failed".into())),
        (None, Some(saved)) => {
            // A saved plan is applied by a provider that has not seen it made.
            driver.session.restart_providers();
            step.saved_plan = Some(saved.plan.clone());
            Ok(Some(saved))
        }
    }
}

pub async fn apply(
    driver: &mut Driver<'_, '_>,
    inventory: &mut Inventory,
    step: &mut StepTrace,
    planned: &PlanFile,
    meanwhile: Option<&Meanwhile>,
) -> StepResult {
    if planned.destroys {
        step.kind = StepKind::Destroy;
    }
    let context = driver.context;
    let before = inventory.refresh(context, driver.session).await?;
    driver.stage(&planned.configuration).await?;
    {
        let delay = meanwhile.and_then(|meanwhile| meanwhile.after).unwrap_or_default();
        let command = Command::Apply { plan: planned.path };
        let mut running = pin!(driver.run_patiently(command, step.work.get_or_insert_default(), delay));
        match meanwhile {
            None => running.await?,
            Some(meanwhile) => tokio::select! {
                ended = &mut running => {
                    step.meanwhile_never_ran = true;
                    ended?
                }
                () = waiting::until_due(context, meanwhile) => {
                    for (_, change) in &meanwhile.writes {
                        write::write(context, inventory, &planned.configuration, change).await?;
                    }
                    running.await?
                }
            },
        };
    }
    step.unready = unready::unready(context, driver.session, step).await?;
    settling::settle(context.job.lease.cluster(), settling::written(step.exchanges())).await?;
    note_objects(driver, inventory, step, before).await?;
    inventory.note_adopted(&planned.plan);

    let (state, has_failed) = (driver.session.workspace.state()?, !step.succeeded());
    driver.imports.retain(|import| has_failed && !state.instances().any(|instance| instance.address == import.address));
    Ok(())
}

pub async fn destroy(
    driver: &mut Driver<'_, '_>,
    inventory: &mut Inventory,
    configuration: &Configuration,
    step: &mut StepTrace,
) -> StepResult {
    let before = inventory.refresh(driver.context, driver.session).await?;
    driver.imports.clear();
    driver.stage(configuration).await?;
    step.kind = StepKind::Destroy;
    driver.run(Command::Destroy, step.work.get_or_insert_default()).await?;
    note_objects(driver, inventory, step, before).await
}

/// Ends a command that may have changed objects. `before` are those that there were.
async fn note_objects(
    driver: &Driver<'_, '_>,
    inventory: &mut Inventory,
    step: &mut StepTrace,
    before: Vec<Object>,
) -> StepResult {
    fault::disarm(driver.context, step);
    let after = inventory.refresh(driver.context, driver.session).await?;
    step.objects = Some(Objects { before, after });
    step.exchanges().filter(|write| write.injected).for_each(|write| inventory.release_unless_owned(&write.location));
    inventory.release_orphans(driver.session.workspace.state()?);
    Ok(())
}
