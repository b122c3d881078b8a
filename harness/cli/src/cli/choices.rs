//! What the values of `--provider` and `--engine` mean.

use std::path::Path;

use tfconform_base::{Error, Result, version::Range};
use tfconform_format::scenario::EngineName;
use tfconform_runtime::{
    runner::Runner,
    session::{Build, Engine, EngineChoice, ProviderChoice},
};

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

/// A bare version is a release of the provider with the source `implied`. `engine` is for `--origin registry`.
pub async fn providers(
    text: &str,
    implied: &str,
    engine: &EngineChoice,
    runner: &Runner,
) -> Result<Vec<ProviderChoice>> {
    let profiles = &runner.options.profiles;
    let (named, rest) = match text.split_once('@') {
        _ if Path::new(text).is_file() => (None, text),
        Some((source, rest)) => (Some(profiles.get(source)?), rest),
        None => match profiles.get(text) {
            Ok(profile) => return Ok(vec![ProviderChoice::release(profile.clone(), profile.pinned.clone())]),
            Err(_) => (None, text),
        },
    };
    let path = Path::new(rest);
    let profile = named.or_else(|| profiles.for_binary(path)).map_or_else(|| profiles.get(implied), Ok)?;
    let versions = match rest.parse::<Range>() {
        _ if rest == "latest" => vec![runner.binaries.latest(&profile, engine).await?],
        Ok(wanted) => runner.binaries.releases(&profile, &wanted, engine).await?,
        Err(_) if path.is_file() => {
            return Ok(vec![ProviderChoice { profile, build: Build::Path { path: path.into(), version: None } }]);
        }
        Err(_) => {
            return Err(Error::Usage(format!(
                "--provider {text}: not a version and not a file; write 3.1.0, latest, 2.8.0..2.12.0, alekc/kubectl@2.1.3, or a binary's path"
            )));
        }
    };
    Ok(versions.into_iter().map(|version| ProviderChoice::release(profile.clone(), version)).collect())
}

/// The same error, for a value that came with another flag.
pub fn about_flag(flag: &str, error: Error) -> Error {
    match error {
        Error::Usage(text) => Error::Usage(text.replace("--provider", flag).replace("--engine", flag)),
        other => other,
    }
}
