//! The command line: one file a command.

mod attach;
mod bisect;
mod cache;
mod choices;
mod command;
mod console;
mod doctor;
mod explore;
mod export;
mod list;
mod new;
#[cfg(test)]
mod reference;
mod rehearse;
mod report;
mod run;
mod setting;
mod sides;
mod site;
mod sweep;
mod watch;

pub use command::main;
#[cfg(test)]
pub use setting::Setting;
