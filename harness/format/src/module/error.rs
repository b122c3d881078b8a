//! Why no copy could be made.

use itertools::Itertools;
use tfconform_base::Error;

use super::{Missing, Place, Remote};

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    /// A file can't be read, or is wrong.
    #[error(transparent)]
    Input(#[from] Error),
    /// Each of these can't be made safe.
    #[error("{}", .0.iter().map(|(place, why)| format!("{place}: {why}")).join("\n"))]
    Refused(Vec<(Place, String)>),
    /// Variables or stand-ins are missing.
    #[error("{0}\n\nFill this in, and add it to the scenario:\n\n{keys}", keys = .0.scenario_keys())]
    Missing(Missing),
    /// Fetch this, and try again.
    #[error("{}: module \"{}\" is not installed; run `tofu get` in the folder", .0.place, .0.name)]
    NotFetched(Box<Remote>),
}

impl From<CopyError> for Error {
    fn from(problem: CopyError) -> Self {
        match problem {
            CopyError::Input(error) => error,
            other => Self::Usage(other.to_string()),
        }
    }
}
