//! Scenario files on disk: finding them, choosing among them, and reading those that are valid.

mod everywhere;
mod files;
mod load;
mod select;

pub use everywhere::everywhere;
pub use files::{files_in, paths_read_by};
pub use load::from_text;
pub use select::{Suite, is_yaml};
