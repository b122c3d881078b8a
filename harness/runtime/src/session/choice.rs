//! Which engine and which provider a run is to use.

use std::{fmt, path::PathBuf, sync::Arc};

use tfconform_base::version::{NEWER_THAN_ALL, Version};
use tfconform_format::{provider::Profile, scenario::EngineName};

use super::Engine;

#[derive(Debug, Clone)]
pub struct ProviderChoice {
    pub profile: Arc<Profile>,
    pub build: Build,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Build {
    Release(Version),
    /// A binary of the user's, and the version that it is to count as.
    Path {
        path: PathBuf,
        version: Option<Version>,
    },
    /// A process that the user has started, and the version that it is to count as.
    Attached {
        pid: u32,
        version: Option<Version>,
    },
}

impl ProviderChoice {
    pub fn release(profile: Arc<Profile>, version: Version) -> Self {
        Self { profile, build: Build::Release(version) }
    }

    pub fn is_release(&self) -> bool {
        matches!(self.build, Build::Release(_))
    }

    pub fn version(&self) -> Option<&Version> {
        match &self.build {
            Build::Release(version) => Some(version),
            Build::Path { version, .. } | Build::Attached { version, .. } => version.as_ref(),
        }
    }

    /// The version to compare with ranges.
    pub fn counts_as(&self) -> Version {
        self.version().cloned().unwrap_or(NEWER_THAN_ALL)
    }
}

/// As `--provider` takes it.
impl fmt::Display for ProviderChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.profile.source, self.build)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(version) => version.fmt(f),
            Self::Path { path, .. } => path.display().fmt(f),
            Self::Attached { .. } => f.write_str("attached"),
        }
    }
}

#[derive(Debug, Clone)]
pub enum EngineChoice {
    Release(EngineName, Version),
    Path(Engine),
}

impl EngineChoice {
    pub fn pinned(name: EngineName) -> Self {
        Self::Release(name, Engine::package(name).1)
    }

    pub fn name(&self) -> EngineName {
        match self {
            Self::Release(name, _) | Self::Path(Engine { name, .. }) => *name,
        }
    }

    pub fn version(&self) -> &Version {
        match self {
            Self::Release(_, version) | Self::Path(Engine { version, .. }) => version,
        }
    }
}

/// As `--engine` takes it.
impl fmt::Display for EngineChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(name, version) => write!(f, "{name}@{version}"),
            Self::Path(engine) => engine.binary.display().fmt(f),
        }
    }
}
