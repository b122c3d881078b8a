//! From an operation to its code.

use tfconform_format::program::Operation;

use super::{apply, assert, fault, import, release, write};
use crate::execute::{
    execution::{Execution, StepResult},
    rehearsal,
};

pub async fn perform(run: &mut Execution<'_, '_>, operation: &Operation) -> StepResult {
    let Execution { driver, configurations, inventory, examiner, observer, trace } = run;
    let (context, step, current) = (driver.context, trace.current(), &mut configurations.current);
    match operation {
        Operation::Configure(changes) => changes.iter().for_each(|change| current.apply(change)),
        Operation::Plan(flags) => {
            configurations.saved = apply::plan(driver, configurations, step, *flags, apply::SAVED).await?;
            fault::disarm(context, step);
        }
        Operation::Apply(flags, meanwhile) => match apply::plan_to_apply(driver, configurations, step, *flags).await? {
            None => fault::disarm(context, step),
            Some(planned) => {
                Box::pin(apply::apply(driver, inventory, step, &planned, meanwhile.as_ref())).await?;
                if !planned.destroys {
                    Box::pin(examiner.examine(driver, inventory, &planned.configuration, trace)).await?;
                }
            }
        },
        Operation::Import(import) => import::by_command(driver, inventory, current, step, import).await?,
        Operation::ImportBlock(import) => driver.imports.push(import::block(context, inventory, import)?),
        Operation::Forget(resources) => import::forget(driver, inventory, current, step, resources).await?,
        Operation::Destroy => apply::destroy(driver, inventory, current, step).await?,
        Operation::Use(release) => release::use_release(driver, release).await?,
        Operation::Switch(to) => Box::pin(rehearsal::switch(driver, current, to)).await?,
        Operation::Install => Box::pin(rehearsal::install(driver, configurations, inventory, observer, step)).await?,
        Operation::Write(write) => write::write(context, inventory, current, write).await?,
        Operation::Fault(fault) => fault::arm(context, inventory, current, fault).await?,
        Operation::Assert(assertion) => assert::observe(driver, inventory, configurations, step, assertion).await?,
    }
    Ok(())
}
