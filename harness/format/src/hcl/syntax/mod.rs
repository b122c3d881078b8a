//! Terraform's two syntaxes, native and JSON, as one outline with a position for everything. Changes are made to the
//! text, so that a line in the engine's messages leads back to a line of the user's file.

mod edits;
mod file;
mod json;
mod native;
mod pieces;
mod references;

pub use edits::Edits;
pub use file::{EXTENSIONS, Entry, File, Place, is_configuration};
pub use native::literal;
pub(super) use pieces::nesting;
pub use references::{Reference, Step};
