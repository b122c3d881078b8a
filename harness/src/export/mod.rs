//! A scenario as a reproduction that needs no tfconform: files, and a script of engine and kubectl commands.

mod assert;
mod script;
mod steps;

pub use script::{SCRIPT, export};
