//! OpenTofu and Terraform: their commands, and what those say, as data.

mod attributes;
mod binary;
mod command;
mod crash;
mod diagnostic;
mod invocation;
mod plan;
mod reply;
mod state;
mod state_file;

pub use attributes::{Attribute, Shown, changed_attributes, changed_blanks, replace_paths};
pub use binary::Engine;
pub use command::Command;
pub use crash::{Crash, ProcessEnd};
pub use diagnostic::Diagnostic;
pub use invocation::Invocation;
pub use plan::{Change, Plan};
pub use reply::{Reply, TimeOut, document};
pub use state::State;
pub use state_file::{Instance, StateFile};
