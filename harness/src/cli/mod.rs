//! The command line: one file a command.

mod bisect;
mod cache;
mod choices;
mod command;
mod completions;
mod console;
mod doctor;
mod explore;
mod export;
mod list;
mod new;
mod report;
mod run;
mod setting;
mod site;
mod sweep;

pub use command::main;
#[cfg(test)]
pub use setting::Setting;
