//! From an operation to its code.

use tfconform_format::program::Operation;

use super::{apply, assert, destroy, fault, import, release, write};
use crate::execute::execution::{Execution, Outcome};

pub async fn perform(run: &mut Execution<'_, '_>, operation: &Operation) -> Outcome {
    match operation {
        Operation::Configure(changes) => {
            changes.iter().for_each(|change| run.configurations.current.apply(change));
            Ok(())
        }
        Operation::Plan(flags) => apply::plan(run, *flags).await,
        Operation::Apply(flags, meanwhile) => Box::pin(apply::apply(run, *flags, meanwhile.as_ref())).await,
        Operation::Import(import) => import::by_command(run, import).await,
        Operation::ImportBlock(import) => import::by_block(run, import),
        Operation::Forget(resources) => import::forget(run, resources).await,
        Operation::Destroy => destroy::destroy(run).await,
        Operation::Use(release) => release::use_release(run, release).await,
        Operation::Write(write) => {
            Ok(write::write(run.context, &mut run.inventory, &run.configurations.current, write).await?)
        }
        Operation::Fault(fault) => fault::arm(run, fault).await,
        Operation::Assert(assertion) => assert::observe(run, assertion).await,
    }
}
