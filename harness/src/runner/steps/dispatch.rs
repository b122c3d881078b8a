//! From a step's verb to its code.

use crate::{
    error::Error,
    runner::run::{Flow, Run},
    scenario::Step,
};

impl Run<'_> {
    pub async fn step(&mut self, step: &Step) -> Flow {
        match step {
            Step::Plan(options) => self.plan_step(options).await,
            Step::Apply(options) => self.apply_step(options).await,
            Step::Import(import) => self.import(import).await,
            Step::Forget(forget) => self.forget(forget).await,
            Step::Destroy(_) => self.destroy_step().await,
            Step::Use(release) => self.use_release(release).await,
            Step::Fault(fault) => self.arm(fault).await,
            Step::Assert(assert) => self.assert(assert).await,
            Step::Create(_) | Step::Patch(_) | Step::Delete(_) | Step::Crds(_) => {
                Ok(self.world.cluster_step(step).await?)
            }
            Step::Edit(_) | Step::Configure(_) => {
                self.configuration.change(step).map_err(Error::Usage)?;
                self.world.manifests.extend(self.configuration.manifests.clone());
                Ok(())
            }
        }
    }
}
