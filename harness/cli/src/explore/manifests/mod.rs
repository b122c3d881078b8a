//! Cases from the user's manifests.
//!
//! `mutation` lists the changes that an object's schema suggests, and `schedule` pairs them with paths. `plain` drops
//! those that the server refuses to any client. Batches run with `stand_ins` for the CRDs, which `lean` makes small.

mod crd_fields;
mod input;
mod lean;
mod mutation;
mod plain;
#[cfg(test)]
mod properties;
mod sample;
mod schedule;
mod schema;
mod served;
mod source;
mod stand_ins;
mod walk;

pub use crd_fields::CrdField;
pub use input::{Input, groundwork};
pub use source::Manifests;
