//! `use`: going on with another release of the provider.

use crate::{
    error::Error,
    execute::execution::{Execution, Outcome},
    scenario::Release,
    session::ProviderChoice,
    trace::Obstacle,
};

pub async fn use_release(run: &mut Execution<'_, '_>, release: &Release) -> Outcome {
    let job = run.context.job;
    let next = match release {
        Release::Tested => job.tested.clone(),
        Release::Other(version) => {
            let choice = ProviderChoice::release(job.tested.choice.profile.clone(), version.clone());
            match job.binaries.provider(&choice, job.engine).await {
                Err(Error::Usage(no_such_release)) => return Err(Obstacle::NoRelease(no_such_release)),
                fetched => fetched?,
            }
        }
    };
    if run.driver.state_writer.as_ref().is_some_and(|writer| next.choice.counts_as() < *writer) {
        return Err(Obstacle::NoRelease(format!("{} cannot be handed state that a newer release wrote", next.choice)));
    }
    Ok(run.driver.use_provider(next)?)
}
