//! A provider's commits, built in a checkout of our own.

use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
};

use tempfile::TempDir;
use tfconform_base::{Context, Error, Result, scratch::Scratch};
use tfconform_runtime::{git, process};
use tokio::sync::Mutex;

/// How much of a failed build's output is shown.
const LAST_LINES: usize = 5;

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: String,
    pub subject: String,
    pub parents: Vec<String>,
}

/// A clone that borrows the objects of the user's repository. Unlike `git worktree` it writes nothing there, so not
/// even a killed search leaves a trace.
pub struct Checkout {
    /// Locked for the length of a build.
    folder: Mutex<TempDir>,
    build: String,
    binary: PathBuf,
}

/// The commits from `from` to `to`, each a parent of the next. At a merge the first parent is followed if it leads to
/// `from`, so a merged branch counts as one step.
pub async fn history(repository: &Path, from: &str, to: &str) -> Result<Vec<Commit>> {
    git::run(repository, None, &["rev-parse", "--git-dir"])
        .await?
        .map_err(|why| Error::Usage(format!("--git {}: {why}; name a clone on this machine", repository.display())))?;
    let (first, last) = (commit(repository, "--from", from).await?, commit(repository, "--to", to).await?);
    let between = log(repository, &["--ancestry-path", &format!("{}..{}", first.id, last.id)]).await?;
    let mut between: HashMap<String, Commit> = between.into_iter().map(|commit| (commit.id.clone(), commit)).collect();
    let Some(mut newest) = between.remove(&last.id) else {
        return Err(Error::Usage(format!("--from {from} is not an ancestor of --to {to}; --from is the older commit")));
    };
    between.insert(first.id.clone(), first);
    let mut chain = Vec::new();
    while let Some(parent) = newest.parents.iter().find_map(|parent| between.remove(parent)) {
        chain.push(std::mem::replace(&mut newest, parent));
    }
    chain.push(newest);
    chain.reverse();
    Ok(chain)
}

impl Checkout {
    pub async fn new(repository: &Path, build: &str, binary: &Path, scratch: &Scratch) -> Result<Self> {
        // A file elsewhere could be left over from another commit, and be judged as this one's.
        if !binary.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(Error::Usage(format!(
                "--binary {} is outside the checkout; give the path from the repository's top, where --build runs",
                binary.display()
            )));
        }
        let folder = scratch.folder("checkout-")?;
        let objects = must(repository, &["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?;
        must(folder.path(), &["clone", "--quiet", "--shared", "--no-checkout", "--", &objects, "."]).await?;
        Ok(Self { folder: Mutex::new(folder), build: build.to_owned(), binary: binary.to_owned() })
    }

    /// Builds a commit and copies its binary to `copy`, or says why it has none.
    pub async fn build(&self, commit: &Commit, copy: &Path) -> Result<Result<(), String>> {
        let locked = self.folder.lock().await;
        let folder = locked.path();
        must(folder, &["checkout", "--quiet", "--force", "--detach", &commit.id]).await?;
        must(folder, &["clean", "--quiet", "-ffdx"]).await?;
        let output = process::run(git::command("/bin/sh").args(["-c", &self.build]).current_dir(folder)).await?;
        let binary = folder.join(&self.binary);
        Ok(if !output.status.success() {
            let said: Vec<&str> = output.stdout.lines().chain(output.stderr.lines()).collect();
            let last = said[said.len().saturating_sub(LAST_LINES)..].join("\n");
            Err(format!("it does not build ({})\n{last}", output.status).trim_end().to_owned())
        } else if binary.is_file() {
            tokio::fs::copy(&binary, copy).await.context(format!("cannot copy {}", binary.display()))?;
            Ok(())
        } else {
            Err(format!("the build made no {}", self.binary.display()))
        })
    }
}

async fn commit(repository: &Path, flag: &str, name: &str) -> Result<Commit> {
    let unknown = || Error::Usage(format!("{flag} {name}: {} has no such commit, tag or branch", repository.display()));
    let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
    let id = git::run(repository, None, &arguments).await?.map_err(|_| unknown())?;
    log(repository, &["--max-count=1", &id]).await?.pop().ok_or_else(unknown)
}

async fn log(repository: &Path, selection: &[&str]) -> Result<Vec<Commit>> {
    let arguments = [&["rev-list", "--no-commit-header", "--format=%H %P%x00%s"], selection, &["--"]].concat();
    let parse = |line: &str| {
        let (ids, subject) = line.split_once('\0')?;
        let mut ids = ids.split_whitespace().map(str::to_owned);
        Some(Commit { id: ids.next()?, parents: ids.collect(), subject: subject.to_owned() })
    };
    Ok(must(repository, &arguments).await?.lines().filter_map(parse).collect())
}

async fn must(folder: &Path, arguments: &[&str]) -> Result<String> {
    git::run(folder, None, arguments)
        .await?
        .map_err(|why| Error::Environment(format!("git {} failed: {why}", arguments[0])))
}
