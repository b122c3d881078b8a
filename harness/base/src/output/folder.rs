//! A folder that a command fills each time it runs. A hidden file in it lists what was written, with digests. Only a
//! file that still has its digest is ours to replace or remove.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Component, Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::file::{Access, cannot_write, check_update, not_ours, numbered, replace};
use crate::{Context, Result};

/// The list's first line. Each other line is a digest and a path, as a JSON array.
const HEADING: &str = "# The files that tfconform wrote here. It replaces one only if it still has this SHA-256.";

pub struct Folder {
    root: PathBuf,
    access: Access,
    list: PathBuf,
    /// By path under `root`.
    digests: BTreeMap<PathBuf, String>,
    /// The list, from the first write on.
    appender: Option<File>,
}

impl Folder {
    /// Changes nothing yet. Each `purpose` has a list of its own, so that a trace and a site can share a folder.
    pub fn open(root: &Path, purpose: &str, access: Access) -> Result<Self> {
        let list = root.join(format!(".tfconform-{purpose}"));
        if list.is_symlink() || (root.exists() && !root.is_dir()) {
            return Err(not_ours(if root.is_dir() { &list } else { root }));
        }
        check_update(&list, |text| text.starts_with(HEADING))?;
        let mut folder = Self { root: root.to_owned(), access, list, digests: BTreeMap::new(), appender: None };
        let text = fs::read_to_string(&folder.list).unwrap_or_default();
        for (digest, path) in text.lines().filter_map(|line| serde_json::from_str::<(String, PathBuf)>(line).ok()) {
            if folder.has(&path, &digest) {
                folder.digests.insert(path, digest);
            }
        }
        Ok(folder)
    }

    /// Refuses if something of the user's has this name, so that a command can do so before its work.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, full) = (path.as_ref(), self.root.join(&path));
        match self.obstacle(path) {
            Some(obstacle) => Err(not_ours(&obstacle)),
            None if !full.exists() || (self.is_ours(path) && !super::reports::is_named_input(&full)) => Ok(()),
            None => Err(not_ours(&full)),
        }
    }

    /// `STEM.yaml` or, if the user has a file of that name, `STEM-2.yaml` and so on.
    pub fn free_name(&self, stem: &str) -> String {
        numbered(stem).find(|name| self.check(name).is_ok()).expect("a folder has a last file")
    }

    pub fn write(&mut self, path: impl AsRef<Path>, text: &str) -> Result<()> {
        let (path, digest) = (path.as_ref(), digest(text.as_bytes()));
        self.check(path)?;
        if self.appender.is_none() {
            let lines: String = self.digests.iter().map(|(path, digest)| line(digest, path)).collect();
            replace(&self.list, format!("{HEADING}\n{lines}"), self.access)?;
            self.appender = Some(File::options().append(true).open(&self.list).context(cannot_write(&self.list))?);
        }
        // The list comes first, so that a killed run leaves no file that is not on it.
        let appender = self.appender.as_mut().expect("opened above");
        appender.write_all(line(&digest, path).as_bytes()).context(cannot_write(&self.list))?;
        self.digests.insert(path.to_owned(), digest);
        replace(&self.root.join(path), text, self.access)
    }

    /// Removes our files, and the folders that this leaves empty.
    pub fn clear(&mut self) -> Result<()> {
        let is_spare = |path: &&PathBuf| self.check(path).is_ok() && self.is_ours(path);
        for path in self.digests.keys().filter(is_spare).cloned().collect::<Vec<_>>() {
            let full = self.root.join(&path);
            fs::remove_file(&full).context(format!("cannot remove {}", full.display()))?;
            let folders = full.ancestors().skip(1).take(path.components().count() - 1);
            let _ = folders.into_iter().try_for_each(fs::remove_dir);
            self.digests.remove(&path);
        }
        self.appender = None;
        Ok(())
    }

    fn is_ours(&self, path: &Path) -> bool {
        self.digests.get(path).is_some_and(|digest| self.has(path, digest))
    }

    fn has(&self, path: &Path, wanted: &str) -> bool {
        let full = self.root.join(path);
        self.obstacle(path).is_none() && full.is_file() && fs::read(full).is_ok_and(|bytes| digest(&bytes) == wanted)
    }

    /// A link on the way to `path`, a file where it needs a folder, or the path itself if it leads out of the root.
    fn obstacle(&self, path: &Path) -> Option<PathBuf> {
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Some(self.root.join(path));
        }
        let way = path.ancestors().take(path.components().count()).map(|part| self.root.join(part));
        way.enumerate().find_map(|(height, at)| (at.is_symlink() || (height > 0 && at.is_file())).then_some(at))
    }
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn line(digest: &str, path: &Path) -> String {
    format!("{}\n", serde_json::json!([digest, path.to_string_lossy()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(root: &Path) -> Folder {
        Folder::open(root, "test", Access::Private).unwrap()
    }

    #[test]
    fn only_a_file_that_is_as_we_left_it_is_replaced_or_removed() {
        let top = tempfile::tempdir().unwrap();
        let at = |path: &str| top.path().join(path);
        let mut first = open(top.path());
        ["deep/er/same", "edited", "linked"].iter().for_each(|path| first.write(path, "ours").unwrap());
        fs::write(at("edited"), "theirs").unwrap();
        fs::rename(at("linked"), at("moved")).unwrap();
        std::os::unix::fs::symlink("moved", at("linked")).unwrap();

        let mut second = open(top.path());
        second.write("deep/er/same", "newer").unwrap();
        for theirs in ["edited", "linked", "moved", "moved/inside", "deep", "../outside"] {
            second.write(theirs, "newer").expect_err(theirs);
        }
        open(top.path()).clear().unwrap();
        assert_eq!(["deep", "edited", "linked", "moved"].map(|path| at(path).exists()), [false, true, true, true]);
    }

    #[test]
    fn a_list_cannot_claim_a_file_outside_its_folder() {
        let top = tempfile::tempdir().unwrap();
        let (root, outside) = (top.path().join("root"), top.path().join("outside"));
        fs::write(&outside, "").and(fs::create_dir(&root)).unwrap();
        std::os::unix::fs::symlink("..", root.join("up")).unwrap();
        let paths = [Path::new("../outside"), Path::new("up/outside"), &outside];
        let lines = paths.map(|path| line(&digest(b""), path)).concat();
        fs::write(root.join(".tfconform-test"), format!("{HEADING}\n{lines}")).unwrap();
        open(&root).clear().unwrap();
        assert!(outside.exists());
    }
}
