//! One file for each verb, or for a few that share their options. Each turns a step into one instruction.

mod access;
mod assert;
mod configure;
mod edit;
mod fault;
mod import;
mod module;
mod plan;
mod simulate;
mod table;
mod write;

pub use configure::first_configuration;
pub use table::compile;
