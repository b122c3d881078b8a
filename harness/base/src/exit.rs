//! The exit codes.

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
