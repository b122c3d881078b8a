//! A folder as it was at a git revision. The user's repository, its index and its working tree are only read.

use std::path::{Path, PathBuf};

use tfconform_base::{Context, Error, Result};

use crate::git;

#[derive(Debug, Clone)]
pub struct Checkout {
    /// The top of the user's working tree, and the folder that has the revision's files.
    top: PathBuf,
    pub files: PathBuf,
    pub commit: String,
}

impl Checkout {
    /// `into` is an empty folder.
    pub async fn make(folder: &Path, revision: &str, into: &Path) -> Result<Self> {
        let (index, files) = (into.join("index"), into.join("files"));
        let git = async |folder: &Path, has_own_index: bool, arguments: &[&str]| {
            let said = git::run(folder, has_own_index.then_some(&index), arguments).await?;
            let advice = "in a shallow clone, fetch that revision first";
            said.map_err(|why| Error::Usage(format!("--base {revision}: git says: {why}; {advice}")))
        };
        let top = Path::new(&git(folder, false, &["rev-parse", "--show-toplevel"]).await?)
            .canonicalize()
            .usage(folder.display())?;
        let commit =
            git(folder, false, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
                .await?;
        git(&top, true, &["read-tree", &commit]).await?;
        let prefix = format!("--prefix={}/", files.display());
        git(&top, true, &["checkout-index", "--all", "--ignore-skip-worktree-bits", &prefix]).await?;
        std::fs::create_dir_all(files.join(".git")).context("cannot make a folder for --base")?;

        // Both sides need what git does not track: .tfvars files, installed modules and the contents of submodules.
        let ignored =
            git(&top, false, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]).await?;
        let staged = git(&top, true, &["ls-files", "-z", "--stage"]).await?;
        let submodules = staged
            .split('\0')
            .filter(|line| line.starts_with("160000"))
            .filter_map(|line| Some(line.split_once('\t')?.1));
        for path in
            ignored.split('\0').chain(submodules).map(|path| path.trim_end_matches('/')).filter(|path| !path.is_empty())
        {
            let link = files.join(path);
            // A path that leads through a link is in the user's own tree.
            let parent = link.parent().and_then(|it| it.canonicalize().ok());
            if parent.is_some_and(|it| files.canonicalize().is_ok_and(|own| it.starts_with(own))) {
                let _ = std::fs::remove_dir(&link);
                let _ = std::os::unix::fs::symlink(top.join(path), link);
            }
        }
        Ok(Self { top, files, commit })
    }

    /// The revision's version of a folder that it must have.
    pub fn folder(&self, folder: &Path) -> Result<PathBuf> {
        let absent =
            || Error::Usage(format!("{} is new since --base, so there is no upgrade to rehearse", folder.display()));
        self.version_of(folder).ok_or_else(absent)
    }

    /// The revision's version of a file or a folder of the working tree, if it has one.
    pub fn version_of(&self, path: &Path) -> Option<PathBuf> {
        Some(self.files.join(path.canonicalize().ok()?.strip_prefix(&self.top).ok()?)).filter(|path| path.exists())
    }
}
