//! A cluster that many runs share, and what keeps them apart on it.
//!
//! Each run takes a [`Lease`]: a new namespace, its CRDs served, and a lock on each name that the cluster has only
//! once. All that is created goes on record, and only that is ever removed.

mod created_objects;
mod fixed_names;
mod lease;
mod name_locks;
mod owner;
mod shared_cluster;

pub use created_objects::is_built_in_finalizer;
pub use fixed_names::FixedNames;
pub use lease::Lease;
pub use owner::{Gate, Owner};
pub use shared_cluster::SharedCluster;
