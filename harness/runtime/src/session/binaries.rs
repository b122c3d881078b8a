//! From the choice of an engine or a provider to its binary, fetched at most once.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Once},
};

use parking_lot::Mutex;
use tfconform_base::{
    Context, Error, Result,
    platform::Platform,
    terminal,
    version::{Range, Version},
};
use tfconform_format::provider::Profile;
use tokio::sync::OnceCell;

use super::{Build, Engine, EngineChoice, ProviderChoice};
use crate::toolchain::{self, Toolchain, registry};

/// Where provider releases come from.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Origin {
    /// conda-forge's builds
    #[value(alias = "conda")]
    CondaForge,
    /// The provider's registry, through the engine's own installer
    Registry,
}

impl Origin {
    pub fn default_on(platform: Platform) -> Self {
        if platform.has_conda_providers() { Self::CondaForge } else { Self::Registry }
    }
}

#[derive(Debug, Clone)]
pub struct ProviderBinary {
    pub choice: ProviderChoice,
    pub path: PathBuf,
    pub sha256: String,
}

/// Results by key. Each is computed once, also when several tasks ask for it at the same time.
pub struct Memo<T>(Mutex<HashMap<String, Arc<OnceCell<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub async fn get(&self, key: String, make: impl Future<Output = T>) -> T {
        let cell = self.0.lock().entry(key).or_default().clone();
        cell.get_or_init(|| make).await.clone()
    }

    /// Removes all results, and returns those that are finished.
    pub fn take(&self) -> Vec<T> {
        self.0.lock().drain().filter_map(|(_, cell)| cell.get().cloned()).collect()
    }
}

pub struct Binaries {
    pub toolchain: Toolchain,
    pub origin: Origin,
    engines: Memo<Result<Engine>>,
    providers: Memo<Result<ProviderBinary>>,
    /// For a binary of the user's, the file to use in its place.
    copies: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl Binaries {
    pub fn new(origin: Origin) -> Result<Self> {
        let (engines, providers, copies) = Default::default();
        Ok(Self { toolchain: Toolchain::new()?, origin, engines, providers, copies })
    }

    /// Forgets the binaries that it has found, and from now on uses these copies of the user's.
    pub fn use_copies(&self, copies: HashMap<PathBuf, PathBuf>) {
        *self.copies.lock() = copies;
        self.engines.take();
        self.providers.take();
    }

    pub async fn engine(&self, choice: &EngineChoice) -> Result<Engine> {
        let (name, version) = match choice {
            EngineChoice::Path(engine) => return Ok(engine.clone()),
            EngineChoice::Release(name, version) => (*name, version),
        };
        let fetch = async {
            let bin = self.toolchain.bin(Engine::package(name).0, &Range::exactly(version)).await?;
            Ok(Engine { name, version: version.clone(), binary: bin.join(name.to_string()) })
        };
        self.engines.get(choice.to_string(), fetch).await
    }

    /// `engine` is the one that will load it, and that installs it from a registry.
    pub async fn provider(&self, choice: &ProviderChoice, engine: &EngineChoice) -> Result<ProviderBinary> {
        let fetch = async {
            let path = match (&choice.build, self.origin) {
                (Build::Path { path, .. }, _) => {
                    let copy = self.copies.lock().get(path).cloned();
                    std::path::absolute(copy.as_ref().unwrap_or(path)).usage(path.display())?
                }
                (Build::Attached { pid, .. }, _) => {
                    // Nothing starts this file. Where the system has it, it serves to read the provider's protobuf.
                    let path = PathBuf::from(format!("/proc/{pid}/exe"));
                    let sha256 = toolchain::sha256(&path).await.unwrap_or_default();
                    return Ok(ProviderBinary { choice: choice.clone(), sha256, path });
                }
                (Build::Release(version), Origin::CondaForge) => toolchain::find_provider(
                    &self.toolchain.package(package(&choice.profile)?, &Range::exactly(version)).await?.1,
                )?,
                (Build::Release(version), Origin::Registry) => {
                    let installer = self.installer(engine).await?;
                    registry::provider(&self.toolchain.cache, &installer, &choice.profile.source, version).await?
                }
            };
            Ok(ProviderBinary { choice: choice.clone(), sha256: toolchain::sha256(&path).await?, path })
        };
        // Each engine has a registry of its own, with its own builds.
        let installer = (self.origin == Origin::Registry).then(|| engine.name());
        self.providers.get(format!("{choice} {installer:?}"), fetch).await
    }

    /// A provider's published releases in `wanted`, oldest first. There is at least one.
    pub async fn releases(&self, profile: &Profile, wanted: &Range, engine: &EngineChoice) -> Result<Vec<Version>> {
        match (wanted.single(), self.origin) {
            (Some(only), _) => Ok(vec![only]),
            (None, Origin::CondaForge) => self.toolchain.releases(package(profile)?, wanted).await,
            (None, Origin::Registry) => {
                registry::releases(&self.installer(engine).await?, &profile.source, wanted).await
            }
        }
    }

    pub async fn latest(&self, profile: &Profile, engine: &EngineChoice) -> Result<Version> {
        match self.origin {
            Origin::CondaForge => Ok(self.releases(profile, &Range::any(), engine).await?.pop().expect("at least one")),
            Origin::Registry => registry::latest(&self.installer(engine).await?, &profile.source).await,
        }
    }

    /// The engine's binary, for a call to its registry. Where that is the default origin, this says why, once.
    async fn installer(&self, engine: &EngineChoice) -> Result<PathBuf> {
        static SAID: Once = Once::new();
        let platform = Platform::CURRENT;
        if Origin::default_on(platform) == Origin::Registry {
            SAID.call_once(|| {
                terminal::remark(format_args!("using --origin registry: conda-forge has no providers for {platform}"))
            });
        }
        Ok(self.engine(engine).await?.binary)
    }
}

fn package(profile: &Profile) -> Result<&str> {
    let missing = || {
        format!("the profile of {} names no conda-forge package; use --origin registry, or give a path", profile.source)
    };
    profile.package.as_deref().ok_or_else(|| Error::Usage(missing()))
}
