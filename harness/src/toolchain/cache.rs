//! The user's cache of binaries. An entry is there whole, or not at all.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use walkdir::WalkDir;

use crate::{
    error::{Context, Error, Result},
    version::Version,
};

const PACKAGES: &str = "packages";
const INDEX: &str = "index";

#[derive(Debug, Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn of_user() -> Result<Self> {
        let named = std::env::var_os("TFCONFORM_CACHE").filter(|root| !root.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::cache_dir()?.join("tfconform")));
        let root =
            root.ok_or(Error::Environment("this user has no cache folder; name one in TFCONFORM_CACHE".into()))?;
        Ok(Self { root: std::path::absolute(root).context("cannot find the cache")? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where lists of releases are kept.
    pub(super) fn index(&self) -> PathBuf {
        self.root.join(INDEX)
    }

    pub(super) fn folder(&self, package: &str, version: &Version) -> PathBuf {
        self.root.join(PACKAGES).join(package).join(version.to_string())
    }

    /// The releases of a package that are here, oldest first.
    pub fn versions(&self, package: &str) -> Vec<Version> {
        let mut versions: Vec<Version> =
            names(&self.root.join(PACKAGES).join(package)).filter_map(|name| name.parse().ok()).collect();
        versions.sort();
        versions
    }

    /// Each package, release and size in bytes.
    pub fn entries(&self) -> Vec<(String, Version, u64)> {
        let mut packages: Vec<String> = names(&self.root.join(PACKAGES)).collect();
        packages.sort();
        let mut entries = Vec::new();
        for package in packages {
            for version in self.versions(&package) {
                let files = WalkDir::new(self.folder(&package, &version)).into_iter().flatten();
                entries.push((
                    package.clone(),
                    version,
                    files.filter_map(|file| Some(file.metadata().ok()?.len())).sum(),
                ));
            }
        }
        entries
    }

    /// Removes what the harness put here, and nothing else: `TFCONFORM_CACHE` may name a shared folder.
    pub fn clean(&self) -> Result<()> {
        for part in [PACKAGES, INDEX].map(|part| self.root.join(part)).iter().filter(|part| part.exists()) {
            // Moved away first, so that an interrupted removal leaves no half of an entry in place.
            let bin = tempfile::tempdir_in(&self.root).context(format!("cannot change {}", self.root.display()))?;
            fs::rename(part, bin.path().join("old"))
                .and_then(|()| bin.close())
                .context(format!("cannot remove {}", part.display()))?;
        }
        Ok(())
    }

    /// The folder of an entry. If it is missing, `fill` makes its contents in an empty folder, while other
    /// harnesses wait.
    pub(super) async fn entry<F>(
        &self,
        package: &str,
        version: &Version,
        fill: impl FnOnce(PathBuf) -> F,
    ) -> Result<PathBuf>
    where
        F: Future<Output = Result<()>>,
    {
        let folder = self.folder(package, version);
        if folder.is_dir() {
            return Ok(folder);
        }
        let _lock = self.lock(&folder.with_file_name(format!(".{version}.lock"))).await?;
        if !folder.is_dir() {
            let what = self.unwritable();
            let partial = folder.with_file_name(format!(".{version}.partial"));
            // What a killed harness left.
            let _ = fs::remove_dir_all(&partial);
            fs::create_dir(&partial).context(&what)?;
            let filled = fill(partial.clone()).await.and_then(|()| fs::rename(&partial, &folder).context(&what));
            let _ = fs::remove_dir_all(&partial);
            filled?;
        }
        Ok(folder)
    }

    /// Polls, since a thread that blocked on the lock could not be interrupted.
    pub(super) async fn lock(&self, path: &Path) -> Result<File> {
        fs::create_dir_all(path.parent().unwrap_or(path)).context(self.unwritable())?;
        let lock = File::create(path).context(self.unwritable())?;
        loop {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
                locked => return locked.context(self.unwritable()).map(|()| lock),
            }
        }
    }

    pub(super) fn unwritable(&self) -> String {
        format!("cannot write to the cache {} (TFCONFORM_CACHE names another place)", self.root.display())
    }
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}
