//! One file for each operation, or for a few that belong together.

mod apply;
mod assert;
mod fault;
mod import;
mod release;
mod table;
mod target;
mod write;

pub use release::{fetch, use_engine};
pub use table::perform;
