//! Small helpers that every part of tfconform uses.

mod error;
mod exit;
pub mod json;
pub mod output;
pub mod platform;
pub mod scratch;
pub mod suggestion;
pub mod terminal;
pub mod version;

pub use error::{Context, Error, Result, causes};
pub use exit::Exit;
