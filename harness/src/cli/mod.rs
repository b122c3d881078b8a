//! The command line: one file a command.

mod bisect;
mod command;
mod completions;
mod doctor;
mod explore;
mod new;
mod report;
mod sweep;

pub use command::main;
