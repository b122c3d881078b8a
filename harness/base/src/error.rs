//! Why the harness itself could not go on. What a provider does wrong is data, and never one of these.

use std::fmt::Display;

use crate::Exit;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, typed by who can mend it. It can be cloned because one failed download or cluster start is the
/// answer for every run that waits on it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The command line, or a file that it names, is wrong.
    #[error("{0}")]
    Usage(String),
    /// The machine, the network or an outside program broke.
    #[error("{0}")]
    Environment(String),
}

impl Error {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Usage(_) => Exit::Usage,
            Self::Environment(_) => Exit::Error,
        }
    }
}

/// Turns a library's error into ours, with what we were doing in front and its causes behind.
pub trait Context<T> {
    /// The failure is the environment's.
    fn context(self, what: impl Display) -> Result<T>;
    /// The failure is the user's to mend.
    fn usage(self, what: impl Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for Result<T, E> {
    fn context(self, what: impl Display) -> Result<T> {
        self.map_err(|error| Error::Environment(format!("{what}: {}", causes(&error))))
    }

    fn usage(self, what: impl Display) -> Result<T> {
        self.map_err(|error| Error::Usage(format!("{what}: {}", causes(&error))))
    }
}

/// An error and its sources on one line. Many errors already quote their source, which is then left out.
pub fn causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
