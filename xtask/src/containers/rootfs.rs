//! A folder that becomes an image.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::command::output;

/// Says which file an I/O error is about.
pub(super) fn about(path: &Path) -> impl FnOnce(std::io::Error) -> String {
    move |cause| format!("{}: {cause}", path.display())
}

/// Makes `folder` exist and be empty.
pub(super) fn empty(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(about(folder))?;
    }
    fs::create_dir_all(folder).map_err(about(folder))
}

/// A file system under construction. Paths within it are absolute, as the container sees them.
pub(super) struct Rootfs {
    pub(super) root: PathBuf,
}

impl Rootfs {
    pub(super) fn new(root: PathBuf) -> Result<Self> {
        let tmp = root.join("tmp");
        empty(&root)?;
        fs::create_dir(&tmp).map_err(about(&tmp))?;
        fs::set_permissions(&tmp, fs::Permissions::from_mode(0o1777)).map_err(about(&tmp))?;
        Ok(Self { root })
    }

    /// Starts as hard links to the files of `base`.
    pub(super) fn from_base(root: PathBuf, base: &Path) -> Result<Self> {
        empty(&root)?;
        output(Command::new("cp").args(["--archive", "--link", "--no-target-directory"]).arg(base).arg(&root))?;
        Ok(Self { root })
    }

    /// Where to create `path`. An older file is unlinked, since it may be shared with the base.
    pub(super) fn place(&self, path: &str) -> Result<PathBuf> {
        let place = self.root.join(path.trim_start_matches('/'));
        if let Some(parent) = place.parent() {
            fs::create_dir_all(parent).map_err(about(parent))?;
        }
        if place.symlink_metadata().is_ok() {
            fs::remove_file(&place).map_err(about(&place))?;
        }
        Ok(place)
    }

    /// Text that starts with `#!` becomes executable.
    pub(super) fn write(&self, path: &str, text: &str) -> Result {
        let place = self.place(path)?;
        fs::write(&place, text).map_err(about(&place))?;
        let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
        fs::set_permissions(&place, fs::Permissions::from_mode(mode)).map_err(about(&place))
    }

    pub(super) fn copy(&self, from: &Path, path: &str) -> Result {
        fs::copy(from, self.place(path)?).map(drop).map_err(about(from))
    }

    pub(super) fn link(&self, path: &str, target: &str) -> Result {
        let place = self.place(path)?;
        symlink(target, &place).map_err(about(&place))
    }

    /// Copies programs of an unpacked conda-forge package to where the official images keep them.
    pub(super) fn install(&self, package: &Path, programs: &[&str]) -> Result {
        programs
            .iter()
            .try_for_each(|name| self.copy(&package.join("bin").join(name), &format!("/usr/local/bin/{name}")))
    }
}
