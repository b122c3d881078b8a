//! Gathers the evidence for `sends`, `reads` and `extras`.

mod gather;
mod manifests;
mod opinions;
mod record;

pub use gather::{reads, sends};
