//! What is bisected, and a run of one candidate.

use std::sync::Arc;

use tfconform_base::{
    error::{Error, Result},
    version::{Range, Version},
};
use tfconform_format::{provider::Profile, scenario::Scenario};
use tfconform_judge::judge::{Ending, Failure};
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{Build, EngineChoice, Mode, ProviderChoice},
};

use super::{
    git::{Checkout, Commit},
    search::PassOrFail,
};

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
    pub scenario: Arc<Scenario>,
    pub profile: Arc<Profile>,
    pub engine: EngineChoice,
    pub kubernetes: Option<Range>,
    pub candidates: Candidates,
}

/// What became of one candidate. It has no `error`, which is never an answer, and owes nothing to `known_bugs`.
#[derive(Debug, Clone)]
pub enum Trial {
    Passed { transcript: String },
    Failed { transcript: String, failure: Failure },
    Skipped { reason: String },
}

impl Trial {
    pub fn pass_or_fail(&self) -> PassOrFail {
        match self {
            Self::Passed { .. } => PassOrFail::Pass,
            Self::Failed { .. } => PassOrFail::Fail(()),
            Self::Skipped { .. } => PassOrFail::Skip,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Failed { failure, .. } = self { Some(failure) } else { None }
    }

    pub fn transcript(&self) -> &str {
        match self {
            Self::Passed { transcript } | Self::Failed { transcript, .. } => transcript,
            Self::Skipped { .. } => "",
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
                    return Ok(Trial::Skipped { reason });
                }
                Build::Path { path, version: version.clone() }
            }
        };
        let cell = Cell {
            scenario: self.scenario.clone(),
            provider: ProviderChoice { profile: self.profile.clone(), build },
            engine: self.engine.clone(),
            kubernetes: self.kubernetes.clone(),
        };
        runner.prepare(&cell).await?;
        let outcome = runner.run_in(&cell, mode).await;
        match outcome.ending {
            Ending::Passed => Ok(Trial::Passed { transcript: outcome.transcript }),
            Ending::Failed(failure) => Ok(Trial::Failed { transcript: outcome.transcript, failure }),
            Ending::Unsupported { reason, .. } => Ok(Trial::Skipped { reason: format!("unsupported: {reason}") }),
            Ending::Error(cause) => Err(Error::Environment(format!(
                "the run on {} ended in an error, which is no answer, so the search stops: {cause}",
                self.candidates.name(position)
            ))),
        }
    }
}
