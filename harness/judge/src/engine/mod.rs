//! OpenTofu and Terraform: their commands, and what those say, as data.

mod attributes;
mod command;
mod crash;
mod diagnostic;
mod plan;
mod reply;
mod state;
mod state_file;

pub use attributes::{Attribute, Shown, changed_attributes, changed_blanks, replace_paths};
pub use command::Command;
pub use crash::{Crash, ProcessEnd, open_call};
pub use diagnostic::Diagnostic;
pub use plan::{Plan, ResourceChange, Values};
pub use reply::{Reply, TimeOut, document, open_resources};
pub use state::State;
pub use state_file::{Instance, StateFile};
