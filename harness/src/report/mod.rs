//! Results as data, and as people and CI services read them.

mod grid;
mod html;
mod junit;
mod markdown;
mod merge;
mod outputs;
mod record;
mod table;
mod words;

pub use grid::grid;
pub use markdown::inline;
pub use merge::{merge, read};
pub use outputs::Outputs;
pub use record::*;
