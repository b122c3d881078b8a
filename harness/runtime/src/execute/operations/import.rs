//! `import` and `forget`.

use tfconform_format::program::{Import, Resource};
use tfconform_judge::{engine::Command, trace::StepKind};

use super::fault;
use crate::execute::execution::{Execution, Outcome};

pub fn by_block(run: &mut Execution<'_, '_>, import: &Import) -> Outcome {
    let block = run.context.rendering().import(import, |address| run.inventory.import_id(address))?;
    run.driver.imports.push(block);
    Ok(())
}

pub async fn by_command(run: &mut Execution<'_, '_>, import: &Import) -> Outcome {
    let block = run.context.rendering().import(import, |address| run.inventory.import_id(address))?;
    change_state(run, Command::Import { address: &block.address, id: &block.id }).await?;
    fault::disarm(run);
    Ok(())
}

pub async fn forget(run: &mut Execution<'_, '_>, resources: &[Resource]) -> Outcome {
    run.trace.current().kind = StepKind::Forget;
    let addresses = Vec::from_iter(resources.iter().map(|resource| run.context.rendering().address(&resource.0)));
    change_state(run, Command::Forget { addresses: &addresses }).await
}

async fn change_state(run: &mut Execution<'_, '_>, command: Command<'_>) -> Outcome {
    run.driver.stage(&run.configurations.current).await?;
    run.driver.run(command, run.trace.current().work.get_or_insert_default()).await?;
    run.inventory.refresh(run.context, run.driver.session).await?;
    run.inventory.release_orphans(run.driver.session.workspace.state()?);
    Ok(())
}
