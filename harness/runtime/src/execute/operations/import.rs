//! `import` and `forget`.

use tfconform_base::Result;
use tfconform_format::{
    program::{Configuration, Import, Resource},
    provider::ImportBlock,
};
use tfconform_judge::{
    engine::Command,
    trace::{StepKind, StepTrace},
};

use super::fault;
use crate::execute::{context::Context, driver::Driver, execution::StepResult, inventory::Inventory, values};

pub fn block(context: &Context<'_>, inventory: &Inventory, import: &Import) -> Result<ImportBlock> {
    context.rendering().import(import, |address| inventory.import_id(address))
}

pub async fn by_command(
    driver: &mut Driver<'_, '_>,
    inventory: &mut Inventory,
    configuration: &Configuration,
    step: &mut StepTrace,
    import: &Import,
) -> StepResult {
    let ImportBlock { address, id } = &block(driver.context, inventory, import)?;
    change_state(driver, inventory, configuration, step, Command::Import { address, id }).await?;
    fault::disarm(driver.context, step);
    driver.note(step)?;
    Ok(values::reads(driver, inventory, step, Some(address)).await?)
}

pub async fn forget(
    driver: &mut Driver<'_, '_>,
    inventory: &mut Inventory,
    configuration: &Configuration,
    step: &mut StepTrace,
    resources: &[Resource],
) -> StepResult {
    step.kind = StepKind::Forget;
    let addresses = Vec::from_iter(resources.iter().map(|resource| driver.context.rendering().address(&resource.0)));
    change_state(driver, inventory, configuration, step, Command::Forget { addresses: &addresses }).await
}

async fn change_state(
    driver: &mut Driver<'_, '_>,
    inventory: &mut Inventory,
    configuration: &Configuration,
    step: &mut StepTrace,
    command: Command<'_>,
) -> StepResult {
    driver.stage(configuration).await?;
    driver.run(command, step.work.get_or_insert_default()).await?;
    inventory.refresh(driver.context, driver.session).await?;
    inventory.release_orphans(driver.session.workspace.state()?);
    Ok(())
}
