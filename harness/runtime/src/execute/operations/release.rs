//! `use`: going on with another release of a provider, or with another engine.

use tfconform_base::Error;
use tfconform_format::scenario::Release;
use tfconform_judge::trace::Obstacle;

use crate::{
    execute::{context::Context, driver::Driver, execution::StepResult},
    session::{Engine, EngineChoice, ProviderBinary, ProviderChoice},
};

pub async fn use_release(driver: &mut Driver<'_, '_>, release: &Release) -> StepResult {
    let job = driver.context.job;
    let tested = &job.tested.choice.profile;
    let next = match release {
        Release::Tested => {
            use_engine(driver, job.engine).await?;
            driver.modules.releases = job.others.to_vec();
            job.tested.clone()
        }
        Release::Engine(name, version) => {
            let named = version.clone().map(|version| EngineChoice::Release(*name, version));
            return use_engine(driver, &named.unwrap_or(EngineChoice::pinned(*name))).await;
        }
        Release::Provider(source, version) if !tested.is(source) => {
            let choice = ProviderChoice::release(job.copier.profiles.get(source)?, version.clone());
            driver.modules.releases.push(choice);
            return Ok(());
        }
        Release::Other(version) | Release::Provider(_, version) => {
            fetch(driver.context, &ProviderChoice::release(tested.clone(), version.clone())).await?
        }
    };
    if driver.state_writer.as_ref().is_some_and(|writer| next.choice.counts_as() < *writer) {
        return Err(Obstacle::NoRelease(format!("{} cannot be handed state that a newer release wrote", next.choice)));
    }
    Ok(driver.use_provider(next)?)
}

async fn use_engine(driver: &mut Driver<'_, '_>, choice: &EngineChoice) -> StepResult {
    let engine = driver.context.job.binaries.engine(choice).await.map_err(no_release)?;
    let (Engine { name, version, .. }, last) = (&engine, &driver.session.engine);
    if let Some(reason) = Engine::too_old(version) {
        return Err(Obstacle::NoRelease(reason));
    }
    // What an engine makes of a later release's state says nothing about the provider.
    if driver.state_writer.is_some() && *name == last.name && *version < last.version {
        return Err(Obstacle::NoRelease(format!("{name} {version} cannot be handed state that a newer release wrote")));
    }
    Ok(driver.session.use_engine(engine)?)
}

pub async fn fetch(context: &Context<'_>, choice: &ProviderChoice) -> StepResult<ProviderBinary> {
    context.job.binaries.provider(choice, context.job.engine).await.map_err(no_release)
}

fn no_release(error: Error) -> Obstacle {
    match error {
        Error::Usage(no_such_release) => Obstacle::NoRelease(no_such_release),
        other => other.into(),
    }
}
