//! The conda channel: which releases a package has, and their archives.

use std::{io::Write, path::Path, time::Duration};

use rattler_conda_types::{ChannelConfig, PackageName, RepoDataRecord, Subdir};
use rattler_repodata_gateway::Gateway;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Cache;
use crate::{
    error::{Context, Error, Result},
    terminal,
    version::Version,
};

/// The newest build of one release.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Archive {
    pub version: Version,
    url: String,
    sha256: String,
    size: u64,
}

pub struct Channel {
    channel: rattler_conda_types::Channel,
    gateway: Gateway,
    client: reqwest::Client,
}

impl Channel {
    /// conda-forge, or the mirror of it that `TFCONFORM_CHANNEL` names.
    pub fn open(cache: &Cache) -> Result<Self> {
        let name =
            std::env::var("TFCONFORM_CHANNEL").ok().filter(|name| !name.is_empty()).unwrap_or("conda-forge".into());
        let config = ChannelConfig::default_with_root_dir(cache.root().to_owned());
        let channel =
            rattler_conda_types::Channel::from_str(&name, &config).usage("TFCONFORM_CHANNEL is not a channel")?;
        let client = reqwest::Client::builder()
            .user_agent(concat!("tfconform/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(15))
            .read_timeout(Duration::from_secs(120))
            .no_gzip()
            .build()
            .context("cannot set up downloads")?;
        let gateway =
            Gateway::builder().with_client(client.clone()).with_cache_dir(cache.index().join("channel")).finish();
        Ok(Self { channel, gateway, client })
    }

    /// The package's releases for this platform, oldest first.
    pub async fn list(&self, package: &str) -> Result<Vec<Archive>> {
        let platform =
            Subdir::current().ok_or(Error::Environment("conda-forge has no builds for this platform".into()))?;
        let name = PackageName::try_from(package).usage(format!("\"{package}\" cannot name a package"))?;
        let found = self.gateway.query([self.channel.clone()], [platform], [name]).await;
        let found = found.context(format!(
            "cannot list the releases of {package} on {}, which takes the network",
            self.channel.name()
        ))?;
        let mut records: Vec<&RepoDataRecord> = found.repodata.iter().flat_map(|part| part.iter()).collect();
        records.sort_by_key(|record| {
            std::cmp::Reverse((record.package_record.build_number, record.package_record.timestamp))
        });
        let archive = |record: &RepoDataRecord| {
            Some(Archive {
                version: record.package_record.version.to_string().parse().ok()?,
                url: record.url.to_string(),
                sha256: hex::encode(record.package_record.sha256?),
                size: record.package_record.size.unwrap_or_default(),
            })
        };
        let mut archives: Vec<Archive> = records.into_iter().filter_map(archive).collect();
        archives.sort_by(|a, b| a.version.cmp(&b.version));
        archives.dedup_by(|later, first| later.version == first.version);
        Ok(archives)
    }

    /// Downloads an archive and, only if its checksum is right, unpacks it into `folder`.
    pub async fn unpack(&self, package: &str, archive: &Archive, folder: &Path) -> Result<()> {
        let title = format!("{package} {}", archive.version);
        let what = format!("cannot download {title}, which is not in the cache");
        terminal::remark(format_args!("fetching {title} ({})", indicatif::HumanBytes(archive.size)));
        let bar = terminal::download(archive.size).with_message(title.clone());

        let suffix = if archive.url.ends_with(".conda") { ".conda" } else { ".tar.bz2" };
        let mut file = tempfile::Builder::new().suffix(suffix).tempfile_in(folder).context(&what)?;
        let mut digest = Sha256::new();
        let response = self.client.get(&archive.url).send().await.and_then(reqwest::Response::error_for_status);
        // A mirror's address may hold a password.
        let mut response = response.map_err(reqwest::Error::without_url).context(&what)?;
        while let Some(chunk) = response.chunk().await.context(format!("the download of {title} was cut short"))? {
            digest.update(&chunk);
            file.write_all(&chunk).context(format!("cannot store {title} in {}", folder.display()))?;
            bar.inc(chunk.len() as u64);
        }
        let found = hex::encode(digest.finalize());
        if found != archive.sha256 {
            return Err(Error::Environment(format!(
                "the download of {title} has the checksum {found}, but the channel lists {}; nothing was kept, so try again",
                archive.sha256
            )));
        }
        let folder = folder.to_owned();
        let unpacking =
            tokio::task::spawn_blocking(move || rattler_package_streaming::fs::extract(file.path(), &folder));
        unpacking.await.context(&what)?.map(drop).context(format!("cannot unpack {title}"))
    }
}
