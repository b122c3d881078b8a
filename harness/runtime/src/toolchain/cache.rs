//! The user's cache of binaries. An entry is one release of one package. It appears only once it is complete, and is
//! checked for damage each time that it is asked for.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use itertools::{Itertools, iproduct};
use tfconform_base::{Context, Error, Result, terminal, version::Version};
use walkdir::WalkDir;

use super::{channel, integrity};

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

    /// Where copies of a channel's index are kept.
    pub(super) fn index_copies(&self) -> PathBuf {
        self.index().join("repodata")
    }

    pub(super) fn index_lock(&self) -> PathBuf {
        self.index().join("lock")
    }

    fn folder(&self, package: &str, version: &Version) -> PathBuf {
        self.root.join(PACKAGES).join(package).join(version.to_string())
    }

    /// The releases of a package that are here, oldest first.
    pub fn versions(&self, package: &str) -> Vec<Version> {
        names(&self.root.join(PACKAGES).join(package)).filter_map(|name| name.parse().ok()).sorted().collect()
    }

    /// Each package, release and size in bytes.
    pub fn entries(&self) -> Vec<(String, Version, u64)> {
        let packages = names(&self.root.join(PACKAGES)).sorted();
        let releases = packages.flat_map(|package| iproduct!([package.clone()], self.versions(&package)));
        let sized = |(package, version): (String, Version)| {
            let folder = Some(self.folder(&package, &version)).filter(|folder| integrity::has_record(folder))?;
            let sizes = WalkDir::new(folder).into_iter().flatten().filter_map(|file| Some(file.metadata().ok()?.len()));
            Some((package, version, sizes.sum()))
        };
        releases.filter_map(sized).collect()
    }

    /// Removes what the harness put here, and nothing else: `TFCONFORM_CACHE` may name a shared folder.
    pub fn clean(&self) -> Result<()> {
        for (package, version, _) in self.entries() {
            let folder = self.folder(&package, &version);
            // Moved away first, so that an interrupted removal leaves no half of an entry in place.
            let old = beside(&folder, "old");
            let _ = fs::remove_dir_all(&old);
            fs::rename(&folder, &old)
                .and_then(|()| fs::remove_dir_all(&old))
                .context(format!("cannot remove {}", folder.display()))?;
            let _ = fs::remove_file(beside(&folder, "lock"));
            let _ = fs::remove_dir(self.root.join(PACKAGES).join(package));
        }
        let is_list = |bytes: Vec<u8>| serde_json::from_slice::<Vec<Version>>(&bytes).is_ok_and(|all| !all.is_empty());
        for file in WalkDir::new(self.index()).max_depth(2).into_iter().flatten() {
            let (path, is_file) = (file.path(), file.file_type().is_file());
            let is_lock = path == self.index_lock() && file.metadata().is_ok_and(|about| about.len() == 0);
            if is_file && (is_lock || fs::read(path).is_ok_and(is_list) || channel::read_copy(path).is_some()) {
                fs::remove_file(path).context(format!("cannot remove {}", path.display()))?;
            }
        }
        // Only an empty folder goes.
        for folder in [self.index_copies(), self.index(), self.root.join(PACKAGES)] {
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    /// The folder of an entry. If it is missing or damaged, `fill` makes its contents in an empty folder, while other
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
        if folder.is_dir() && integrity::damage(&folder).await?.is_none() {
            return Ok(folder);
        }
        // Another harness may fill the entry while this one waits for the lock, so it is checked a second time.
        let lock = self.lock(&beside(&folder, "lock")).await;
        let replace = async || self.replace(lock.as_ref().map_err(Error::clone)?, &folder, fill).await;
        if !folder.is_dir() {
            replace().await?;
        } else if let Some(damage) = integrity::damage(&folder).await? {
            let problem = format!("the cache entry {} is damaged ({damage})", folder.display());
            terminal::remark(format_args!("{problem}, so it is fetched again"));
            replace().await.map_err(|error| Error::Environment(format!("{problem}, and is not replaced: {error}")))?;
        }
        Ok(folder)
    }

    /// Fills a folder beside the entry's, and then puts it in the entry's place.
    async fn replace<F>(&self, _lock: &File, folder: &Path, fill: impl FnOnce(PathBuf) -> F) -> Result<()>
    where
        F: Future<Output = Result<()>>,
    {
        let [partial, old] = ["partial", "old"].map(|state| beside(folder, state));
        let tidy = || [&partial, &old].into_iter().for_each(|leftover| drop(fs::remove_dir_all(leftover)));
        // A harness that was killed may have left them.
        tidy();
        let replaced = async {
            fs::create_dir(&partial).context(self.unwritable())?;
            fill(partial.clone()).await?;
            integrity::record(&partial).await?;
            if folder.symlink_metadata().is_ok() {
                fs::rename(folder, &old).context(self.unwritable())?;
            }
            fs::rename(&partial, folder).context(self.unwritable())
        };
        let replaced = replaced.await;
        tidy();
        replaced
    }

    /// Waits for a lock that is held until the file is dropped. It polls, so that Ctrl-C can end the wait.
    pub(super) async fn lock(&self, path: &Path) -> Result<File> {
        fs::create_dir_all(path.parent().unwrap_or(path)).context(self.unwritable())?;
        let lock = File::options().create(true).append(true).open(path).context(self.unwritable())?;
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

/// A hidden neighbour of an entry, such as `.1.11.5.lock`.
fn beside(entry: &Path, ending: &str) -> PathBuf {
    entry.with_file_name(format!(".{}.{ending}", entry.file_name().unwrap_or_default().display()))
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}
