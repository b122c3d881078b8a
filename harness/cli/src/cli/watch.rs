//! `run --watch`: noticing that files have changed, and waiting until a provider's binary is whole.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use tfconform_base::{Context, Result, terminal};
use tfconform_format::scenario::Scenario;
use tfconform_runtime::process;
use tokio::time::{sleep, timeout};

use crate::suite;

const POLL: Duration = Duration::from_millis(200);
/// A provider that a person starts says that it is a plugin, and ends.
const START_LIMIT: Duration = Duration::from_secs(10);

/// Differs after any write to a file, or its replacement. `None` while there is no such file.
type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

/// What a watched folder is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Contents {
    /// Only its YAML files count.
    Scenarios,
    /// One that a scenario reads, such as a module's. Every file counts.
    Inputs,
}

pub struct Watched {
    /// Files and folders, as they were when last looked at.
    seen: HashMap<(PathBuf, Contents), BTreeMap<PathBuf, Stamp>>,
    /// What a round writes, which must not start the next one.
    outputs: Vec<PathBuf>,
}

impl Watched {
    pub fn new(outputs: Vec<PathBuf>) -> Self {
        Self { seen: HashMap::new(), outputs }
    }

    /// Files, and folders of scenarios.
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        paths.into_iter().for_each(|path| self.insert(path, Contents::Scenarios));
    }

    pub fn add_scenario(&mut self, scenario: &Scenario) {
        self.add([scenario.path.clone()]);
        suite::paths_read_by(scenario).into_iter().for_each(|path| self.insert(path, Contents::Inputs));
    }

    fn insert(&mut self, path: PathBuf, contents: Contents) {
        self.seen.entry((path, contents)).or_insert_with_key(|watched| stamps(watched, &self.outputs));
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
                    let stamps = BTreeMap::from([(binary.to_owned(), before)]);
                    self.seen.insert((binary.to_owned(), Contents::Scenarios), stamps);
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
        for (watched, seen) in &mut self.seen {
            let before = std::mem::replace(seen, stamps(watched, &self.outputs));
            let differs = |file: &&PathBuf| before.get(*file) != seen.get(*file);
            changed = changed.or(seen.keys().chain(before.keys()).find(differs).cloned());
        }
        changed
    }
}

fn stamps((path, contents): &(PathBuf, Contents), outputs: &[PathBuf]) -> BTreeMap<PathBuf, Stamp> {
    let mut files = if path.is_dir() { suite::files_in(path, outputs) } else { vec![path.clone()] };
    files.retain(|file| *contents == Contents::Inputs || file == path || suite::is_yaml(file));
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
