//! A scenario as a reproduction that needs no tfconform: files, and a script of engine and kubectl commands.

mod assert;
mod engine_steps;
mod program;
mod script;
mod stages;
mod target;
mod write;

pub use program::export;
pub use script::SCRIPT;
