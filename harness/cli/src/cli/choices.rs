//! What the values of `--provider` and `--engine` mean.

use std::{path::Path, sync::Arc};

use tfconform_base::{
    error::{Error, Result},
    version::{Range, Version},
};
use tfconform_format::{
    provider::Profiles,
    scenario::{EngineName, Scenario},
};
use tfconform_runtime::{
    runner::Runner,
    session::{Build, Engine, EngineChoice, ProviderChoice},
};

use super::setting::implied_profile;

pub async fn engine(text: &str, runner: &Runner) -> Result<EngineChoice> {
    let (name, wanted) = text.split_once('@').map_or((text, None), |(name, wanted)| (name, Some(wanted)));
    let Ok(name) = serde_json::from_value::<EngineName>(name.into()) else {
        if !Path::new(text).is_file() {
            return Err(Error::Usage(format!(
                "--engine {text}: no such file; write tofu, terraform, terraform@1.9.8, or a binary's path"
            )));
        }
        return Ok(EngineChoice::Path(
            Engine::identify(Path::new(text), runner.scratch.folder("engine-")?.path()).await?,
        ));
    };
    let wanted: Range = match wanted {
        None => return Ok(EngineChoice::pinned(name)),
        Some("latest") => Range::any(),
        Some(wanted) => wanted.parse().map_err(|cause| Error::Usage(format!("--engine {text}: {cause}")))?,
    };
    let version = match wanted.single() {
        Some(only) => only,
        None => {
            runner.binaries.toolchain.releases(Engine::package(name).0, &wanted).await?.pop().expect("at least one")
        }
    };
    Ok(EngineChoice::Release(name, version))
}

/// What the meaning of a `--provider` value depends on.
pub struct ProviderContext<'a> {
    pub profiles: &'a Profiles,
    pub scenarios: &'a [Arc<Scenario>],
    pub path_version: Option<&'a Version>,
    /// For `--origin registry`.
    pub engine: &'a EngineChoice,
}

pub async fn providers(text: &str, context: &ProviderContext<'_>, runner: &Runner) -> Result<Vec<ProviderChoice>> {
    let ProviderContext { profiles, scenarios, path_version, engine } = *context;
    let (named, rest) = match text.split_once('@') {
        _ if Path::new(text).is_file() => (None, text),
        Some((source, rest)) => (Some(profiles.get(source)?), rest),
        None => match profiles.get(text) {
            Ok(profile) => return Ok(vec![ProviderChoice::release(profile.clone(), profile.pinned.clone())]),
            Err(_) => (None, text),
        },
    };
    let path = Path::new(rest);
    let profile =
        named.or_else(|| profiles.for_binary(path)).map_or_else(|| implied_profile(profiles, scenarios), Ok)?;
    let versions = match rest.parse::<Range>() {
        _ if rest == "latest" => vec![runner.binaries.latest(&profile, engine).await?],
        Ok(wanted) => runner.binaries.releases(&profile, &wanted, engine).await?,
        Err(_) if path.is_file() => {
            return Ok(vec![ProviderChoice {
                profile,
                build: Build::Path { path: path.into(), version: path_version.cloned() },
            }]);
        }
        Err(_) => {
            return Err(Error::Usage(format!(
                "--provider {text}: not a version and not a file; write 3.1.0, latest, 2.8.0..2.12.0, alekc/kubectl@2.1.3, or a binary's path"
            )));
        }
    };
    Ok(versions.into_iter().map(|version| ProviderChoice::release(profile.clone(), version)).collect())
}
