//! Terraform's two syntaxes, native and JSON, as one outline with a position for everything. Changes are made to the
//! text, and keep every line where it was, so that a line in the engine's messages is a line of the user's file.

mod edits;
mod file;
mod json;
mod native;
mod references;

pub use edits::Edits;
pub use file::{Entry, File, Place};
pub use native::literal;
pub use references::{Reference, Step};
