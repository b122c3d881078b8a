//! `run --watch`: noticing that files have changed, and waiting until a provider's binary is whole.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use tfconform_base::{
    error::{Context, Result},
    terminal,
};
use tfconform_runtime::process;
use tokio::time::{sleep, timeout};
use walkdir::WalkDir;

const POLL: Duration = Duration::from_millis(200);
/// A provider that a person starts says that it is a plugin, and ends.
const START_LIMIT: Duration = Duration::from_secs(10);

/// Differs after any write to a file, or its replacement. `None` while there is no such file.
type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

/// Files, and the YAML files in folders, as they were when last looked at.
#[derive(Default)]
pub struct Watched(HashMap<PathBuf, BTreeMap<PathBuf, Stamp>>);

impl Watched {
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| stamps(path));
        }
    }

    /// Waits for a change, and then until the files have stopped changing. Gives one of the changed files.
    pub async fn change(&mut self) -> PathBuf {
        let mut changed = None;
        loop {
            match (self.look(), changed) {
                (None, Some(path)) => return path,
                (newer, _) => changed = newer,
            }
            sleep(POLL).await;
        }
    }

    /// Copies a binary once it is whole, so that the next build can neither disturb the run nor be blocked by it.
    pub async fn copy_when_whole(&mut self, binary: &Path, copy: &Path) -> Result<()> {
        let mut has_said = false;
        loop {
            let before = stamp(binary);
            if before.is_some() {
                let _ = fs::remove_file(copy);
                let copied = tokio::fs::copy(binary, copy).await;
                if stamp(binary) != before {
                    sleep(POLL).await;
                    continue;
                }
                copied.context(format!("cannot copy {}", binary.display()))?;
                if can_start(copy).await && stamp(binary) == before {
                    self.0.insert(binary.to_owned(), BTreeMap::from([(binary.to_owned(), before)]));
                    return Ok(());
                }
            }
            if !std::mem::replace(&mut has_said, true) {
                terminal::remark(format_args!("waiting for {}: it cannot be started yet", binary.display()));
            }
            while stamp(binary) == before {
                sleep(POLL).await;
            }
        }
    }

    fn look(&mut self) -> Option<PathBuf> {
        let mut changed = None;
        for (path, seen) in &mut self.0 {
            let before = std::mem::replace(seen, stamps(path));
            let differs = |file: &&PathBuf| before.get(*file) != seen.get(*file);
            changed = changed.or(seen.keys().chain(before.keys()).find(differs).cloned());
        }
        changed
    }
}

fn stamps(path: &Path) -> BTreeMap<PathBuf, Stamp> {
    let is_yaml = |file: &PathBuf| file.extension().is_some_and(|end| end == "yaml" || end == "yml");
    let files = match path.is_dir() {
        true => WalkDir::new(path).into_iter().flatten().map(|entry| entry.into_path()).filter(is_yaml).collect(),
        false => vec![path.to_owned()],
    };
    files.into_iter().map(|file| (file.clone(), stamp(&file))).collect()
}

/// A binary that is cut short is refused by the system, or dies of a signal.
async fn can_start(binary: &Path) -> bool {
    let mut command = tokio::process::Command::new(binary);
    match timeout(START_LIMIT, process::run(command.env_clear())).await {
        Ok(ended) => ended.is_ok_and(|output| output.status.code().is_some()),
        Err(_) => true,
    }
}
