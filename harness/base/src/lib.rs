//! Small helpers that every part of tfconform uses.

pub mod error;
pub mod exit;
pub mod json;
pub mod output;
pub mod platform;
pub mod scratch;
pub mod suggestion;
pub mod terminal;
pub mod version;
