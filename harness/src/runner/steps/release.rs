//! `use`: going on with another release of the provider.

use crate::{
    error::Error,
    runner::{
        ProviderChoice,
        run::{Flow, Run, Stop},
    },
    scenario::Release,
};

impl Run<'_> {
    pub async fn use_release(&mut self, release: &Release) -> Flow {
        let next = match release {
            Release::Tested => self.tested.clone(),
            Release::Other(version) => {
                let choice = ProviderChoice::release(self.tested.choice.profile.clone(), version.clone());
                match self.runner.binaries.provider(&choice, &self.cell.engine).await {
                    Err(Error::Usage(no_such_release)) => return Err(Stop::Unsupported(no_such_release)),
                    fetched => fetched?,
                }
            }
        };
        if self.state_writer.as_ref().is_some_and(|writer| next.choice.counts_as() < *writer) {
            return Err(Stop::Unsupported(format!(
                "{} cannot be handed state that a newer release wrote",
                next.choice
            )));
        }
        Ok(self.driver.use_provider(next)?)
    }
}
