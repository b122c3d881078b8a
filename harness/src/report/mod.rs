//! Results as data, and as people and CI services read them.

mod record;

pub use record::*;
