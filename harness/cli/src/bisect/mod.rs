//! Finding the release, or the commit, at which a scenario's outcome flips.

mod conclusion;
mod entries;
pub mod git;
mod search;
mod subject;
mod wording;

pub use conclusion::{Conclusion, conclude};
pub use subject::{Candidates, Subject};
pub use wording::describe;
