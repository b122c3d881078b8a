//! A conda channel's index, which conda calls repodata, in its two forms.
//!
//! The whole index is one JSON file, of hundreds of megabytes on conda-forge. The sharded one (conda's CEP 16) is a
//! small MessagePack file for each package, and a table of their checksums. Many mirrors have only the whole index.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    io,
};

use serde::Deserialize;
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;
use tfconform_base::version::Version;

use super::unpack::invalid;

/// The newest build of one release.
#[derive(Debug, Clone)]
pub struct Archive {
    pub version: Version,
    pub file_name: String,
    pub sha256: String,
    pub size: u64,
}

/// The whole index, or one shard. Its records are keyed by file name.
#[derive(Deserialize)]
#[serde(bound = "R: Deserialize<'de>")]
pub struct Listing<R> {
    #[serde(default)]
    pub info: Option<Locations>,
    #[serde(default)]
    packages: BTreeMap<String, R>,
    #[serde(default, rename = "packages.conda")]
    conda_packages: BTreeMap<String, R>,
    #[serde(default)]
    removed: Vec<String>,
}

/// Addresses of folders, which may be relative to the folder of the index.
#[derive(Default, Deserialize)]
pub struct Locations {
    pub base_url: Option<String>,
    pub shards_base_url: Option<String>,
}

#[derive(Deserialize)]
struct Record {
    name: String,
    version: String,
    #[serde(default)]
    build_number: u64,
    timestamp: Option<u64>,
    sha256: Option<Checksum>,
    size: Option<u64>,
}

/// A SHA-256 in hexadecimal. An index gives it so, or as 32 bytes.
#[derive(Deserialize)]
#[serde(from = "ByteBuf")]
pub struct Checksum(pub String);

impl From<ByteBuf> for Checksum {
    fn from(bytes: ByteBuf) -> Self {
        Self(if bytes.len() == 32 { hex::encode(bytes) } else { String::from_utf8_lossy(&bytes).to_lowercase() })
    }
}

/// Its records stay text until they are asked for, since a run needs a few in a million.
pub type WholeIndex = Listing<Box<RawValue>>;

impl WholeIndex {
    /// A package's releases, oldest first.
    pub fn releases(&self, package: &str) -> io::Result<Vec<Archive>> {
        let prefix = format!("{package}-");
        let mut builds = Vec::new();
        for records in [&self.conda_packages, &self.packages] {
            for (file, record) in records.range(prefix.clone()..).take_while(|(file, _)| file.starts_with(&prefix)) {
                builds.push((file.clone(), serde_json::from_str(record.get()).map_err(invalid)?));
            }
        }
        Ok(newest_builds(package, builds, &self.removed))
    }
}

#[derive(Deserialize)]
pub struct ShardTable {
    pub info: Locations,
    /// By package: the checksum of its shard, which is also the name of that.
    pub shards: HashMap<String, Checksum>,
}

/// The releases in a package's shard, oldest first.
pub fn shard_releases(package: &str, message_pack: &[u8]) -> io::Result<Vec<Archive>> {
    let shard: Listing<Record> = rmp_serde::from_slice(message_pack).map_err(invalid)?;
    Ok(newest_builds(package, shard.conda_packages.into_iter().chain(shard.packages).collect(), &shard.removed))
}

/// Leaves out a build that has no checksum, or whose version is not three numbers.
fn newest_builds(package: &str, mut builds: Vec<(String, Record)>, removed: &[String]) -> Vec<Archive> {
    builds.retain(|(file, record)| record.name == package && !removed.contains(file));
    builds.sort_by_key(|(_, record)| Reverse((record.build_number, record.timestamp)));
    let archive = |(file_name, record): (String, Record)| {
        let (version, sha256) = (record.version.parse().ok()?, record.sha256?.0);
        Some(Archive { version, file_name, sha256, size: record.size.unwrap_or_default() })
    };
    let mut archives: Vec<Archive> = builds.into_iter().filter_map(archive).collect();
    archives.sort_by(|a, b| a.version.cmp(&b.version));
    archives.dedup_by(|later, first| later.version == first.version);
    archives
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_release_is_its_newest_build_that_was_not_withdrawn() {
        let record = |name, version, build| json!({"name": name, "version": version, "build_number": build, "sha256": "AB".repeat(32)});
        let index = json!({
            "packages": {
                "tool-1.10.0-0.tar.bz2": record("tool", "1.10.0", 0),
                "tool-1.9.0-0.tar.bz2": record("tool", "1.9.0", 0),
                "tool-2020a-0.tar.bz2": record("tool", "2020a", 0),
                "tool-docs-3.0.0-0.tar.bz2": record("tool-docs", "3.0.0", 0),
            },
            "packages.conda": {
                "tool-1.10.0-1.conda": record("tool", "1.10.0", 1),
                "tool-1.10.0-2.conda": record("tool", "1.10.0", 2),
            },
            "removed": ["tool-1.10.0-2.conda"],
        });
        let whole = serde_json::from_str::<WholeIndex>(&index.to_string()).unwrap().releases("tool").unwrap();
        for releases in [whole, shard_releases("tool", &rmp_serde::to_vec(&index).unwrap()).unwrap()] {
            let files: Vec<&str> = releases.iter().map(|archive| archive.file_name.as_str()).collect();
            assert_eq!(files, ["tool-1.9.0-0.tar.bz2", "tool-1.10.0-1.conda"]);
            assert_eq!(releases[0].sha256, "ab".repeat(32));
        }
    }
}
