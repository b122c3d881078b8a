//! OpenTofu and Terraform: their commands, and what those say, as data.

mod attributes;
mod binary;
mod command;
mod plan;
mod reply;
mod state;

pub use attributes::{Attribute, Shown};
pub use binary::Engine;
pub use command::{Command, Workspace};
pub use plan::{Change, Plan};
pub use reply::{Diagnostic, Reply, panic_line};
pub use state::State;
