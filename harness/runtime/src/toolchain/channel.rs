//! The conda channel over HTTP: which releases a package has, and their archives.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{Response, StatusCode, Url, header};
use sha2::{Digest, Sha256};
use tfconform_base::{
    Context, Error, Result,
    output::{self, Access},
    platform::Platform,
    terminal,
};
use tokio::sync::OnceCell;

use super::{
    Cache,
    repodata::{self, Archive, Checksum, ShardTable, WholeIndex},
    unpack::{self, invalid},
};

/// Where a channel is that is given by its name.
const DEFAULT_HOST: &str = "https://conda.anaconda.org/";

pub struct Channel {
    /// The channel's folder for this platform. It may hold a password or a token, so messages name only its host.
    folder: Url,
    client: reqwest::Client,
    /// Where copies of the index are kept.
    copies: PathBuf,
    index: OnceCell<Index>,
}

enum Index {
    Sharded(ShardTable),
    Whole(WholeIndex),
}

impl Channel {
    /// conda-forge, or the mirror of it that `TFCONFORM_CHANNEL` names.
    pub fn open(cache: &Cache) -> Result<Self> {
        let name =
            std::env::var("TFCONFORM_CHANNEL").ok().filter(|name| !name.is_empty()).unwrap_or("conda-forge".into());
        let platform = Platform::CURRENT
            .conda_folder()
            .ok_or_else(|| Error::Environment(format!("conda-forge has no builds for {}", Platform::CURRENT)))?;
        let folder = platform_folder(&name, platform).ok_or(Error::Usage(
            "TFCONFORM_CHANNEL is not a channel; write an address such as https://mirror.example/conda-forge".into(),
        ))?;
        let client = reqwest::Client::builder()
            .user_agent(concat!("tfconform/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(15))
            .read_timeout(Duration::from_secs(120))
            .build()
            .context("cannot set up downloads")?;
        Ok(Self { folder, client, copies: cache.index_copies(), index: OnceCell::new() })
    }

    /// The package's releases for this platform, oldest first.
    pub async fn list(&self, package: &str) -> Result<Vec<Archive>> {
        let releases = async {
            match self.index().await? {
                Index::Whole(index) => index.releases(package),
                Index::Sharded(table) => self.releases_in_shard(table, package).await,
            }
        };
        let host = self.folder.host_str().unwrap_or_default();
        releases.await.context(format!("cannot list the releases of {package} on {host}, which takes the network"))
    }

    /// Downloads an archive and, only if its checksum is right, unpacks it into `folder`.
    pub async fn unpack(&self, package: &str, archive: &Archive, folder: &Path) -> Result<()> {
        let title = format!("{package} {}", archive.version);
        let what = format!("cannot download {title}, which is not in the cache");
        terminal::remark(format_args!("fetching {title} ({})", indicatif::HumanBytes(archive.size)));
        let bar = terminal::download(archive.size).with_message(title.clone());

        let archives = match self.index().await.context(&what)? {
            Index::Whole(index) => index.info.as_ref().and_then(|info| info.base_url.as_deref()),
            Index::Sharded(table) => table.info.base_url.as_deref(),
        };
        let address = self.address(archives, &archive.file_name).context(&what)?;
        let mut response = self.get(address).await.context(&what)?;
        let mut bytes = Vec::new();
        while let Some(chunk) =
            response.chunk().await.map_err(without_address).context(format!("the download of {title} was cut short"))?
        {
            bytes.extend_from_slice(&chunk);
            bar.inc(chunk.len() as u64);
        }
        let found = checksum(&bytes);
        if found != archive.sha256 {
            return Err(Error::Environment(format!(
                "the download of {title} has the checksum {found}, but the channel lists {}; nothing was kept, so try again",
                archive.sha256
            )));
        }
        let (name, into) = (archive.file_name.clone(), folder.to_owned());
        let unpacking = tokio::task::spawn_blocking(move || unpack::package(&name, &bytes, &into));
        unpacking.await.context(&what)?.context(format!("cannot unpack {title} in {}", folder.display()))
    }

    /// The smallest form of the index that the channel has.
    async fn index(&self) -> io::Result<&Index> {
        let fetch = async || {
            if let Some(table) = self.index_file("repodata_shards.msgpack.zst").await? {
                return rmp_serde::from_slice(&unpack::zstd(&table)?).map(Index::Sharded).map_err(invalid);
            }
            let whole = match self.index_file("repodata.json.zst").await? {
                Some(compressed) => unpack::zstd(&compressed)?,
                None => body(self.get(self.address(None, "repodata.json")?).await?).await?,
            };
            serde_json::from_slice(&whole).map(Index::Whole).map_err(invalid)
        };
        self.index.get_or_try_init(fetch).await
    }

    async fn releases_in_shard(&self, table: &ShardTable, package: &str) -> io::Result<Vec<Archive>> {
        let Some(Checksum(sha256)) = table.shards.get(package) else { return Ok(Vec::new()) };
        let address = self.address(table.info.shards_base_url.as_deref(), &format!("{sha256}.msgpack.zst"))?;
        let shard = body(self.get(address).await?).await?;
        if checksum(&shard) != *sha256 {
            return Err(io::Error::other("its part of the index has the wrong checksum"));
        }
        repodata::shard_releases(package, &unpack::zstd(&shard)?)
    }

    /// A file of the index, or `None` if the channel lacks it. It is downloaded only if the copy here is outdated.
    async fn index_file(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let address = self.address(None, name)?;
        let path = self.copies.join(checksum(address.as_str().as_bytes()));
        let copy = read_copy(&path);
        let mut request = self.client.get(address);
        if let Some((etag, _)) = &copy {
            request = request.header(header::IF_NONE_MATCH, etag.as_slice());
        }
        let response = request.send().await.map_err(without_address)?;
        match response.status() {
            StatusCode::NOT_MODIFIED => return Ok(copy.map(|(_, bytes)| bytes)),
            // A mirror in an S3 bucket answers 403 for a file that it lacks.
            StatusCode::NOT_FOUND | StatusCode::FORBIDDEN | StatusCode::NOT_IMPLEMENTED => return Ok(None),
            _ => {}
        }
        let etag = response.headers().get(header::ETAG).cloned();
        let bytes = body(response.error_for_status().map_err(without_address)?).await?;
        if let Some(etag) = etag {
            let copy = [etag.as_bytes(), checksum(&bytes).as_bytes(), &bytes].join(&b'\n');
            output::replace(&path, copy, Access::Shared).map_err(io::Error::other)?;
        }
        Ok(Some(bytes))
    }

    /// The address of a file in a folder that the index names, or else beside the index.
    fn address(&self, folder: Option<&str>, file: &str) -> io::Result<Url> {
        let folder = folder.filter(|folder| !folder.is_empty()).unwrap_or(".").trim_end_matches('/');
        self.folder.join(&format!("{folder}/{file}")).map_err(invalid)
    }

    async fn get(&self, address: Url) -> io::Result<Response> {
        self.client.get(address).send().await.and_then(Response::error_for_status).map_err(without_address)
    }
}

/// `channel` is a name such as `conda-forge`, or an address.
fn platform_folder(channel: &str, platform: &str) -> Option<Url> {
    let host = if channel.starts_with(['/', '.', '~']) || channel.contains(':') { "" } else { DEFAULT_HOST };
    let folder = Url::parse(&format!("{host}{}/{platform}/", channel.trim().trim_end_matches('/'))).ok()?;
    matches!(folder.scheme(), "http" | "https").then_some(folder)
}

/// The ETag and the contents of a stored index file, if they are whole. Its first two lines are the ETag and a checksum.
pub(super) fn read_copy(path: &Path) -> Option<(Vec<u8>, Vec<u8>)> {
    let stored = std::fs::read(path).ok()?;
    let mut parts = stored.splitn(3, |byte| *byte == b'\n');
    let (etag, sha256, bytes) = (parts.next()?, parts.next()?, parts.next()?);
    let is_whole = checksum(bytes).as_bytes() == sha256 && header::HeaderValue::from_bytes(etag).is_ok();
    is_whole.then(|| (etag.to_vec(), bytes.to_vec()))
}

async fn body(response: Response) -> io::Result<Vec<u8>> {
    response.bytes().await.map(Vec::from).map_err(without_address)
}

/// A mirror's address may hold a password.
fn without_address(error: reqwest::Error) -> io::Error {
    io::Error::other(error.without_url())
}

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("conda-forge", Some("https://conda.anaconda.org/conda-forge/osx-64/"))]
    #[case("https://me:word@mirror.example/conda-forge/", Some("https://me:word@mirror.example/conda-forge/osx-64/"))]
    #[case("/srv/channel", None)]
    #[case("mirror.example:8080/conda-forge", None)]
    #[case("file:///srv/channel", None)]
    fn a_channel_is_a_name_or_a_web_address(#[case] channel: &str, #[case] folder: Option<&str>) {
        assert_eq!(super::platform_folder(channel, "osx-64").map(String::from).as_deref(), folder);
    }
}
