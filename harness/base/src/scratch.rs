//! The private folder of one invocation, and the removal of what a killed invocation left behind.

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::atomic::{AtomicBool, Ordering},
};

use tempfile::TempDir;

use crate::{Context, Result};

const PREFIX: &str = "tfconform-";
/// Locked while its owner lives. A folder without one is kept on purpose, or is only now being made.
const LOCK: &str = "lock";
/// The text of that file. A folder of the user's may have the same names, but not this.
const MARK: &str = "This is a temporary folder of tfconform.\n";
const UNDO_PREFIX: &str = "undo-";
/// Unix sockets live under the folder, and their paths may not pass about 100 bytes.
const LONGEST_ROOT: usize = 50;

/// A folder that only its owner can enter. It goes when this is dropped, unless it is kept.
pub struct Scratch {
    folder: TempDir,
    kept: AtomicBool,
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let root = root();
        let what = format!("cannot make a folder in {} (TMPDIR names another place)", root.display());
        let folder = private(PREFIX, &root).context(&what)?;
        let lock = tempfile::NamedTempFile::new_in(&folder).context(&what)?;
        lock.as_file().lock().and_then(|()| fs::write(&lock, MARK)).context(&what)?;
        let lock = lock.persist(folder.path().join(LOCK)).context(&what)?;
        Ok(Self { folder, kept: AtomicBool::new(false), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A new folder inside this one.
    pub fn folder(&self, prefix: &str) -> Result<TempDir> {
        private(prefix, self.path()).context(format!("cannot make a folder in {}", self.path().display()))
    }

    /// Records a command that removes something outside this folder, such as a kind cluster, *before* that thing is
    /// made. It runs when the result is dropped or, if the harness is killed first, at the start of the next run.
    /// It gets the environment of whoever runs it, so put `env NAME=VALUE` in front for what it depends on.
    pub fn undo(&self, command: &[String]) -> Result<Undo> {
        let record = tempfile::Builder::new().prefix(UNDO_PREFIX).tempfile_in(self.path());
        let record = record.context("cannot record a clean-up")?.into_temp_path();
        write(&record, serde_json::to_vec(command).expect("strings are JSON"))?;
        Ok(Undo { record: record.keep().context("cannot record a clean-up")? })
    }

    /// Leaves the folder for the user to remove.
    pub fn keep(&self) {
        self.kept.store(true, Ordering::Relaxed);
        let _ = fs::remove_file(self.path().join(LOCK));
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A clean-up that failed stays on record, for the next run to try again.
        let pending = undo_records(self.path()).next().is_some();
        self.folder.disable_cleanup(*self.kept.get_mut() || pending);
    }
}

/// See [`Scratch::undo`].
pub struct Undo {
    record: PathBuf,
}

impl Undo {
    /// The thing is gone already, or is to stay.
    pub fn cancel(self) {
        let _ = fs::remove_file(&self.record);
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        undo(&self.record);
    }
}

/// Removes the folders of this user's dead invocations, and what they had on record.
pub fn sweep() {
    let user = nix::unistd::geteuid().as_raw();
    for folder in entries(&root(), PREFIX) {
        let ours = fs::symlink_metadata(&folder).is_ok_and(|about| about.is_dir() && about.uid() == user);
        if ours
            && fs::read(folder.join(LOCK)).is_ok_and(|text| text == MARK.as_bytes())
            && let Ok(lock) = File::open(folder.join(LOCK))
            && lock.try_lock().is_ok()
        {
            undo_records(&folder).for_each(|record| undo(&record));
            let _ = fs::remove_dir_all(&folder);
        }
    }
}

/// Writes a file that only its owner can read, making its folders.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let what = format!("cannot write {}", path.display());
    fs::create_dir_all(path.parent().unwrap_or(path)).context(&what)?;
    fs::write(path, contents).context(&what)?;
    fs::set_permissions(path, Permissions::from_mode(0o600)).context(&what)
}

fn root() -> PathBuf {
    std::path::absolute(std::env::temp_dir())
        .ok()
        .filter(|root| root.as_os_str().len() <= LONGEST_ROOT)
        .unwrap_or_else(|| "/tmp".into())
}

fn private(prefix: &str, parent: &Path) -> std::io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

fn entries(folder: &Path, prefix: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix)).map(|entry| entry.path())
}

fn undo_records(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder, UNDO_PREFIX)
}

fn undo(record: &Path) {
    use std::os::unix::process::CommandExt;

    let command: Vec<String> =
        fs::read(record).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    // In a group of its own, so that a second Ctrl-C does not stop it half-way.
    let done = command.split_first().is_none_or(|(program, arguments)| {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).process_group(0);
        command.output().is_ok_and(|output| output.status.success())
    });
    if done {
        let _ = fs::remove_file(record);
    }
}
