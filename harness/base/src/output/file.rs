//! Single files. Each is written whole or not at all.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{Context, Error, Result};

/// Who may read a file, and enter the folders that are made for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    /// Whoever the umask allows. A file that is replaced keeps its mode.
    Shared,
    /// The owner alone, for what can hold a secret in clear.
    Private,
    /// The same, for a script.
    PrivateScript,
}

impl Access {
    fn file_mode(self) -> u32 {
        match self {
            Self::Shared => 0o666,
            Self::Private => 0o600,
            Self::PrivateScript => 0o700,
        }
    }

    pub fn make_folder(self, folder: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(if self == Self::Shared { 0o777 } else { 0o700 }).create(folder)
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub(super) fn not_ours(path: &Path) -> Error {
    Error::Usage(format!(
        "{} is in the way: tfconform did not write it, or it has changed since. Move it, or name another place",
        path.display()
    ))
}

/// A file beside `path`, to be renamed to it.
fn draft(path: &Path, contents: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    access.make_folder(folder)?;
    let mode = Permissions::from_mode(access.file_mode());
    let mut draft = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
    draft.write_all(contents).map(|()| draft)
}

/// Replaces whatever is there. Outside this module it is only for the harness's own folders, such as the cache.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>, access: Access) -> Result<()> {
    let write = || {
        let draft = draft(path, contents.as_ref(), access)?;
        if let (Access::Shared, Ok(old)) = (access, fs::metadata(path)) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().context(cannot_write(path))
}

/// `false` if the name is taken.
fn try_create(path: &Path, text: &str, access: Access) -> Result<bool> {
    match draft(path, text.as_bytes(), access).context(cannot_write(path))?.persist_noclobber(path) {
        Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        done => done.context(cannot_write(path)).map(|_| true),
    }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str, access: Access) -> Result<()> {
    let taken = || Error::Usage(format!("{} exists already; choose another name", path.display()));
    try_create(path, text, access)?.then_some(()).ok_or_else(taken)
}

/// Writes `STEM.yaml` or, if that name is taken, `STEM-2.yaml` and so on.
pub fn create_numbered(folder: &Path, stem: &str, text: &str, access: Access) -> Result<PathBuf> {
    let free = numbered(stem).map(|name| folder.join(name)).filter(|path| path.symlink_metadata().is_err());
    let created = free.map(|path| Ok(try_create(&path, text, access)?.then_some(path))).find_map(Result::transpose);
    created.expect("a folder has a last file")
}

/// The name of a file with just this text: one that is there, or else a new one as from [`create_numbered`].
pub fn share(folder: &Path, stem: &str, text: &str, access: Access) -> Result<String> {
    for name in numbered(stem) {
        let path = folder.join(&name);
        if has_text(&path, |there| there == text) || try_create(&path, text, access)? {
            return Ok(name);
        }
    }
    unreachable!("a folder has a last file")
}

pub(super) fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1..=u32::MAX).map(move |number| if number == 1 { format!("{stem}.yaml") } else { format!("{stem}-{number}.yaml") })
}

fn has_text(path: &Path, is_ours: impl Fn(&str) -> bool) -> bool {
    let is_right = |bytes: Vec<u8>| is_ours(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
    path.is_file() && fs::read(path).is_ok_and(is_right)
}

/// Refuses what [`update`] and [`append_to`] would refuse, so that a command can do so before its work.
pub fn check_update(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    if path.symlink_metadata().is_err() || has_text(path, is_ours) { Ok(()) } else { Err(not_ours(path)) }
}

/// Writes a file, if there is none or `is_ours` accepts its text. A link to such a file stays a link.
pub fn update(path: &Path, text: &str, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    check_update(path, is_ours)?;
    replace(&path.canonicalize().unwrap_or(path.to_owned()), text, Access::Shared)
}

/// Opens a private file for more lines, if there is none or `is_ours` accepts its text.
pub fn append_to(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<File> {
    check_update(path, is_ours)?;
    let mode = Access::Private.file_mode();
    let file = File::options().create(true).append(true).mode(mode).open(path).usage(cannot_write(path))?;
    file.set_permissions(Permissions::from_mode(mode)).usage(cannot_write(path)).map(|()| file)
}

/// Removes a file if `is_ours` accepts its text. A link stays.
pub fn remove_if(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    if path.is_symlink() || !has_text(path, is_ours) {
        return Ok(());
    }
    fs::remove_file(path).context(format!("cannot remove {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_takes_a_free_name_and_stays_once_it_is_edited() {
        let top = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("nowhere", top.path().join("a.yaml")).unwrap();
        let [edited, untouched] = [(); 2].map(|()| create_numbered(top.path(), "a", "ours", Access::Private).unwrap());
        fs::write(&edited, "theirs").unwrap();
        [edited, untouched].iter().try_for_each(|path| remove_if(path, |text| text == "ours")).unwrap();
        let read = |name| fs::read_to_string(top.path().join(name)).ok();
        assert_eq!(["nowhere", "a-2.yaml", "a-3.yaml"].map(read), [None, Some("theirs".into()), None]);
    }

    #[test]
    fn an_update_keeps_a_link_and_a_mode() {
        let top = tempfile::tempdir().unwrap();
        let (real, link) = (top.path().join("real"), top.path().join("link"));
        create(&real, "old", Access::Private).unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        update(&link, "new", |text| text == "other").unwrap_err();
        update(&link, "new", |text| text == "old").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
