//! Finding the release, or the commit, at which a scenario's outcome flips.

mod bisection;
mod conclusion;
mod entries;
pub mod git;
mod search;
mod wording;

pub use bisection::{Bisection, Candidates};
pub use conclusion::{Conclusion, conclude};
pub use wording::describe;
