//! `destroy`.

use tfconform_judge::{engine::Command, trace::StepKind};

use super::apply::note_objects;
use crate::execute::execution::{Execution, Outcome};

pub async fn destroy(run: &mut Execution<'_, '_>) -> Outcome {
    let before = run.inventory.refresh(run.context, run.driver.session).await?;
    run.driver.imports.clear();
    run.driver.stage(&run.configurations.current).await?;
    let step = run.trace.current();
    step.kind = StepKind::Destroy;
    run.driver.run(Command::Destroy, step.work.get_or_insert_default()).await?;
    note_objects(run, before).await
}
