//! What is bisected, and a run of one candidate.

use tfconform_base::{Error, Result, version::Version};
use tfconform_judge::judge::Ending;
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{Build, Mode},
};

use super::{
    entries::FailureKind,
    git::{Checkout, Commit},
    search::PassOrFail,
};
use crate::flips::Seen;

/// Oldest first.
pub enum Candidates {
    Releases(Vec<Version>),
    Commits {
        commits: Vec<Commit>,
        checkout: Checkout,
        /// The release that each build counts as.
        version: Option<Version>,
    },
}

pub struct Bisection {
    /// What each candidate runs, with its own build in place of this cell's.
    pub cell: Cell,
    pub candidates: Candidates,
}

/// What became of one candidate. It has no `error`, which is never an answer, and owes nothing to `known_bugs`.
#[derive(Debug, Clone)]
pub struct Trial {
    pub seen: Seen<FailureKind>,
    /// Its transcript, or why it was skipped.
    pub text: String,
}

impl Trial {
    pub fn pass_or_fail(&self) -> PassOrFail {
        match self.seen {
            Seen::Pass => Seen::Pass,
            Seen::Fail(_) => Seen::Fail(()),
            Seen::Skip => Seen::Skip,
        }
    }
}

impl Candidates {
    pub fn count(&self) -> usize {
        match self {
            Self::Releases(releases) => releases.len(),
            Self::Commits { commits, .. } => commits.len(),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Releases(_) => "release",
            Self::Commits { .. } => "commit",
        }
    }

    /// A version, or a commit's whole id.
    pub fn id(&self, position: usize) -> String {
        match self {
            Self::Releases(releases) => releases[position].to_string(),
            Self::Commits { commits, .. } => commits[position].id.clone(),
        }
    }

    /// The id, as short as people write it.
    pub fn name(&self, position: usize) -> String {
        match self {
            Self::Releases(_) => self.id(position),
            Self::Commits { .. } => self.id(position).chars().take(10).collect(),
        }
    }
}

impl Bisection {
    pub async fn trial(&self, runner: &Runner, position: usize, mode: Mode) -> Result<Trial> {
        // The runner remembers a binary by its path, so each build needs a new one.
        let folder = runner.scratch.folder("build-")?;
        let build = match &self.candidates {
            Candidates::Releases(releases) => Build::Release(releases[position].clone()),
            Candidates::Commits { commits, checkout, version } => {
                let path = folder.path().join("provider");
                if let Err(reason) = checkout.build(&commits[position], &path).await? {
                    return Ok(Trial { seen: Seen::Skip, text: reason });
                }
                Build::Path { path, version: version.clone() }
            }
        };
        let mut cell = self.cell.clone();
        cell.provider.build = build;
        runner.prepare(&cell).await?;
        let outcome = runner.run_in(&cell, mode).await;
        match outcome.ending {
            Ending::Passed => Ok(Trial { seen: Seen::Pass, text: outcome.transcript }),
            Ending::Failed(failure) => {
                Ok(Trial { seen: Seen::Fail(FailureKind::of(&failure)), text: outcome.transcript })
            }
            Ending::Unsupported { reason, .. } => {
                Ok(Trial { seen: Seen::Skip, text: format!("unsupported: {reason}") })
            }
            Ending::Error(cause) => Err(Error::Environment(format!(
                "the run on {} ended in an error, which is no answer, so the search stops: {cause}",
                self.candidates.name(position)
            ))),
        }
    }
}
