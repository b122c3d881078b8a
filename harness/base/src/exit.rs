//! The exit codes.

use crate::{Result, terminal};

/// How the process ends. Where several apply, the greatest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    /// Something about a provider needs a person's attention.
    Findings = 1,
    Usage = 2,
    /// The harness or its environment broke.
    Error = 3,
    /// Only of a rehearsal: nothing broke, but a person must read on.
    Review = 4,
    Interrupted = 130,
}

impl Exit {
    /// Prints each error, so that none hides another. Gives the code that wins.
    pub fn worst(results: impl IntoIterator<Item = Result<Self>>) -> Self {
        let code = |result: Result<Self>| result.inspect_err(|it| terminal::error(it)).unwrap_or_else(|it| it.exit());
        results.into_iter().map(code).max().unwrap_or(Self::Clean)
    }
}
