//! conda-forge's packages by name and version. The network is used only when the cache does not have the answer.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use tfconform_base::{
    Error, Result,
    output::{self, Access},
    platform::Platform,
    terminal,
    version::{Range, Version},
};
use tokio::sync::Mutex;

use super::{Cache, channel::Channel, repodata::Archive};

pub struct Toolchain {
    pub cache: Cache,
    /// Opened on first use: a run whose binaries are cached needs none.
    channel: OnceLock<Result<Channel>>,
    listed: Mutex<HashMap<String, Result<Vec<Archive>>>>,
}

impl Toolchain {
    pub fn new() -> Result<Self> {
        Ok(Self { cache: Cache::of_user()?, channel: OnceLock::new(), listed: Mutex::default() })
    }

    /// The newest release in `wanted`, and the folder that it is unpacked in. A cached one wins over a newer one.
    pub async fn package(&self, package: &str, wanted: &Range) -> Result<(Version, PathBuf)> {
        check_name(package)?;
        let version = match self.cache.versions(package).into_iter().rfind(|version| wanted.contains(version)) {
            Some(cached) => cached,
            None => {
                let archives = self.list(package).await.map_err(|error| match error {
                    Error::Environment(cause) => {
                        Error::Environment(format!("{package} {wanted} is not in the cache: {cause}"))
                    }
                    usage => usage,
                })?;
                newest(package, wanted, &archives)?.version.clone()
            }
        };
        let fill = async |folder: PathBuf| {
            let archives = self.list(package).await?;
            self.channel()?.unpack(package, newest(package, &Range::exactly(&version), &archives)?, &folder).await
        };
        let folder = self.cache.entry(package, &version, fill).await?;
        Ok((version, folder))
    }

    /// The folder of that package's programs.
    pub async fn bin(&self, package: &str, wanted: &Range) -> Result<PathBuf> {
        Ok(self.package(package, wanted).await?.1.join("bin"))
    }

    /// The published releases in `wanted`, oldest first. There is at least one.
    pub async fn releases(&self, package: &str, wanted: &Range) -> Result<Vec<Version>> {
        let stored = std::fs::read(self.stored_list(package))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Vec<Version>>(&bytes).ok());
        let inside =
            |all: &[Version]| all.iter().filter(|version| wanted.contains(version)).cloned().collect::<Vec<_>>();
        // A range that ends within the stored list cannot have gained a release.
        if let Some(all @ [.., newest]) = stored.as_deref()
            && !wanted.contains(&Version::new(newest.major, newest.minor, newest.patch + 1))
            && !inside(all).is_empty()
        {
            return Ok(inside(all));
        }
        match (self.list(package).await, stored.map(|all| inside(&all))) {
            (Ok(archives), _) => match inside(&versions(&archives)) {
                none if none.is_empty() => Err(none_in(package, wanted, &archives)),
                some => Ok(some),
            },
            (Err(error), Some(stored)) if !stored.is_empty() => {
                terminal::remark(format_args!("using the stored list of releases, which may be old: {error}"));
                Ok(stored)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn channel(&self) -> Result<&Channel> {
        self.channel.get_or_init(|| Channel::open(&self.cache)).as_ref().map_err(Error::clone)
    }

    fn stored_list(&self, package: &str) -> PathBuf {
        self.cache.index().join(format!("{package}.json"))
    }

    async fn list(&self, package: &str) -> Result<Vec<Archive>> {
        let mut listed = self.listed.lock().await;
        if !listed.contains_key(package) {
            let _lock = self.cache.lock(&self.cache.index_lock()).await?;
            let archives = self.channel()?.list(&package.to_lowercase()).await;
            if let Ok(archives) = &archives {
                let list = serde_json::to_vec(&versions(archives)).expect("versions are JSON");
                output::replace(&self.stored_list(package), list, Access::Shared)?;
            }
            listed.insert(package.to_owned(), archives);
        }
        listed[package].clone()
    }
}

/// The name becomes a folder in the cache.
fn check_name(package: &str) -> Result<()> {
    let is_name = package.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && package.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if is_name { Ok(()) } else { Err(Error::Usage(format!("\"{package}\" cannot name a package"))) }
}

fn newest<'a>(package: &str, wanted: &Range, archives: &'a [Archive]) -> Result<&'a Archive> {
    archives.iter().rfind(|archive| wanted.contains(&archive.version)).ok_or_else(|| none_in(package, wanted, archives))
}

fn versions(archives: &[Archive]) -> Vec<Version> {
    archives.iter().map(|archive| archive.version.clone()).collect()
}

fn none_in(package: &str, wanted: &Range, archives: &[Archive]) -> Error {
    if archives.is_empty() {
        return Error::Environment(format!(
            "conda-forge has no {package} for {}; `tfconform doctor` says what to use instead",
            Platform::CURRENT
        ));
    }
    let all: Vec<String> = versions(archives).iter().map(Version::to_string).collect();
    let nearest = tfconform_base::suggestion::for_release(wanted, &versions(archives));
    Error::Usage(format!("conda-forge has no {package} {wanted}{nearest}; it has {}", all.join(", ")))
}

/// The provider's binary in an unpacked package, whose place in it differs between releases.
pub fn find_provider(folder: &Path) -> Result<PathBuf> {
    let files =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != "info");
    let is_binary = |file: &walkdir::DirEntry| {
        file.path().is_file() && file.file_name().to_string_lossy().starts_with("terraform-provider-")
    };
    let binary = files.flatten().find(is_binary).map(walkdir::DirEntry::into_path);
    binary.ok_or_else(|| {
        Error::Environment(format!("{} holds no provider; `tfconform cache clean` starts afresh", folder.display()))
    })
}
