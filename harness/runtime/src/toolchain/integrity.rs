//! Whether a cache entry still holds what was put there.
//!
//! Each entry has a record of its files and their checksums. Hashing them for every run would take seconds, so the
//! record also keeps each file's inode, size and times, as git's index does. Only a file for which those differ is
//! hashed again. The kernel sets the change time on every write, and no program can set it back. This guards against
//! accidents. It does not stop someone who can also rewrite the record.

use std::{
    collections::BTreeMap,
    fs::{self, File, Metadata},
    io::{self, Read},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tfconform_base::{
    Context, Result,
    output::{self, Access},
};
use walkdir::WalkDir;

const RECORD: &str = ".tfconform-files.json";
/// Some file systems keep times to 2 s. A second write within that time would leave a file's stamp as it was.
const CLOCK_STEP_SECONDS: i64 = 2;

/// The first thing that is wrong with an entry.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("{0} is missing")]
    Missing(String),
    #[error("{0} was cut short or changed")]
    Changed(String),
    #[error("{0} was added")]
    Added(String),
    #[error("its files cannot be read: {0}")]
    Unreadable(#[from] io::Error),
}

/// By path within the entry.
type Files = BTreeMap<String, FileRecord>;

#[derive(PartialEq, Serialize, Deserialize)]
struct FileRecord {
    content: Content,
    /// `None` for a file that was too new for its stamp to be trusted.
    stamp: Option<Stamp>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    File { sha256: String, executable: bool },
    Link(PathBuf),
}

/// The inode, the size, and the seconds and nanoseconds of the last write and of the last change of any kind.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp(u64, u64, [i64; 4]);

impl Stamp {
    fn of(file: &Metadata) -> Option<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs().cast_signed();
        let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        (now - file.ctime() > CLOCK_STEP_SECONDS).then(|| Self(file.ino(), file.len(), times))
    }
}

/// Writes the record of an entry that has just been filled.
pub async fn record(folder: &Path) -> Result<()> {
    let files = off_thread(folder, |folder| scan(folder, &Files::new())).await?;
    write(folder, &files.context(format!("cannot read {}", folder.display()))?)
}

/// What is wrong with an entry, if anything.
pub async fn damage(folder: &Path) -> Result<Option<Damage>> {
    off_thread(folder, |folder| compare(folder).err()).await
}

/// Whether the harness filled this folder.
pub fn has_record(folder: &Path) -> bool {
    folder.join(RECORD).is_file()
}

pub async fn sha256(path: &Path) -> Result<String> {
    off_thread(path, hash).await?.context(format!("cannot read {}", path.display()))
}

async fn off_thread<T: Send + 'static>(path: &Path, work: fn(&Path) -> T) -> Result<T> {
    let owned = path.to_owned();
    tokio::task::spawn_blocking(move || work(&owned)).await.context(format!("cannot read {}", path.display()))
}

fn compare(folder: &Path) -> Result<(), Damage> {
    let recorded: Files = match fs::read(folder.join(RECORD)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Damage::Missing(RECORD.into())),
        bytes => serde_json::from_slice(&bytes?).map_err(|_| Damage::Changed(RECORD.into()))?,
    };
    let found = scan(folder, &recorded)?;
    for (path, recorded) in &recorded {
        if found.get(path).ok_or_else(|| Damage::Missing(path.clone()))?.content != recorded.content {
            return Err(Damage::Changed(path.clone()));
        }
    }
    if let Some(path) = found.keys().find(|path| !recorded.contains_key(*path)) {
        return Err(Damage::Added(path.clone()));
    }
    if recorded != found {
        // A cache that is read-only still works. Its files are then hashed for each run.
        let _ = write(folder, &found);
    }
    Ok(())
}

/// Leaves out conda's notes on the package, and hidden files such as the record and Finder's `.DS_Store`.
fn counts(path: &str) -> bool {
    !path.starts_with("info/") && !path.split('/').any(|name| name.starts_with('.'))
}

/// The entry's files as they are now. One that has the same stamp in `known` is not read.
fn scan(folder: &Path, known: &Files) -> io::Result<Files> {
    let mut files = Files::new();
    for file in WalkDir::new(folder).min_depth(1) {
        let file = file?;
        let path = file.path().strip_prefix(folder).expect("it was found there").to_string_lossy().into_owned();
        if file.file_type().is_dir() || !counts(&path) {
            continue;
        }
        // Taken before the file is read, so that a write during the reading shows next time.
        let metadata = file.metadata()?;
        let stamp = Stamp::of(&metadata);
        let content = match known.get(&path) {
            Some(known) if stamp.is_some() && known.stamp == stamp => known.content.clone(),
            _ if metadata.is_file() => {
                Content::File { sha256: hash(file.path())?, executable: metadata.mode() & 0o100 != 0 }
            }
            _ => Content::Link(fs::read_link(file.path())?),
        };
        files.insert(path, FileRecord { content, stamp });
    }
    Ok(files)
}

fn write(folder: &Path, files: &Files) -> Result<()> {
    let json = serde_json::to_vec(files).context(format!("cannot list the files of {}", folder.display()))?;
    output::replace(&folder.join(RECORD), json, Access::Shared)
}

fn hash(path: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut chunk) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    while let length @ 1.. = file.read(&mut chunk)? {
        digest.update(&chunk[..length]);
    }
    Ok(hex::encode(digest.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_again_only_if_its_stamp_differs() {
        // The repository's own files are old enough to have stamps.
        let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/profiles"));
        let mut known = scan(folder, &Files::new()).unwrap();
        let marker = Content::Link("not read".into());
        known.values_mut().for_each(|file| file.content = marker.clone());
        known.get_mut("helm.yaml").unwrap().stamp.as_mut().unwrap().2[3] ^= 1;
        let found = scan(folder, &known).unwrap();
        assert!(found["kubectl.yaml"].content == marker && found["helm.yaml"].content != marker);
    }
}
