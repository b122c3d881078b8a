//! Terraform's language: writing values in it, reading what a text declares, and editing a resource.

mod address;
mod edit;
mod outline;
mod parse;
mod shape;
pub mod syntax;
mod write;

pub use address::Address;
pub use edit::{EditError, edit};
pub use outline::{FixedName, Outline};
pub use shape::{Shape, Shapes, needs_shapes};
pub use write::{expression, text, typed_expression};
