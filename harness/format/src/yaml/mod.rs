//! YAML as people save it, read the way kubectl would, with a position for everything in it.
//!
//! serde_yaml writes all our YAML but cannot read users' files: it keeps no positions for later messages, reads
//! `1.30` as 1.3, and differs from kubectl on `0755` and `yes`.

mod file;
mod node;
mod parse;
mod scalar;
mod write;

pub use file::{document, objects, read, value, values};
pub use node::{Node, Position, Problem};
pub use parse::{MAX_DEPTH, MAX_VALUES};
pub use write::write;
