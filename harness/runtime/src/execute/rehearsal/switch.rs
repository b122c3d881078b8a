//! Going on with one side of an upgrade. Unlike `use`, it hands a state to an older release too.

use tfconform_format::program::{Configuration, Phase, Switch};

use crate::{
    execute::{driver::Driver, execution::StepResult, operations::fetch},
    session::{Build, Engine, EngineChoice, ProviderChoice},
};

pub async fn switch(driver: &mut Driver<'_, '_>, configuration: &mut Configuration, to: &Switch) -> StepResult {
    let job = driver.context.job;
    let (mut engine, mut tested, mut others) = (job.engine.clone(), job.tested.choice.clone(), job.others.to_vec());
    for binary in &to.binaries {
        match (binary.engine(), binary.release.clone()) {
            (Some(name), Some(release)) => engine = EngineChoice::Release(name, release),
            (Some(_), None) => {
                engine = EngineChoice::Path(
                    Engine::identify(&binary.path, &driver.session.workspace.root.join("tmp")).await?,
                );
            }
            (None, release) => {
                let build = release.map_or(Build::Path { path: binary.path.clone(), version: None }, Build::Release);
                let choice = ProviderChoice { profile: job.copier.profiles.get(&binary.name)?, build };
                if tested.profile.is(&binary.name) { tested = choice } else { others.push(choice) }
            }
        }
    }
    driver.session.use_engine(job.binaries.engine(&engine).await?)?;
    driver.use_provider(fetch(driver.context, &tested).await?)?;
    driver.modules.releases = others;
    match to.phase {
        Phase::NewApply => driver.session.workspace.set_state_aside()?,
        Phase::OldChange => driver.session.workspace.bring_state_back()?,
        _ => {}
    }
    configuration.module = Some(to.module.clone());
    driver.load(configuration).await.map(drop)
}
