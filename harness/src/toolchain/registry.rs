//! Provider releases as users get them: through an engine's own installer.

use std::path::{Path, PathBuf};

use super::Cache;
use crate::{
    error::{Error, Result},
    version::{Range, Version},
};

/// The binary of one release, installed by the engine at `engine`. A release that does not exist is a usage error.
pub async fn provider(_cache: &Cache, _engine: &Path, _source: &str, _version: &Version) -> Result<PathBuf> {
    Err(Error::Usage("not built yet".into()))
}

/// The published releases in `wanted`, oldest first. There is at least one.
pub async fn releases(_cache: &Cache, _engine: &Path, _source: &str, _wanted: &Range) -> Result<Vec<Version>> {
    Err(Error::Usage("not built yet".into()))
}

/// The newest published release.
pub async fn latest(_cache: &Cache, _engine: &Path, _source: &str) -> Result<Version> {
    Err(Error::Usage("not built yet".into()))
}
