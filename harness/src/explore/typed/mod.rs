//! Exploring a provider's resource types from its schema.
//!
//! `catalog` lists the attributes. `values` finds valid values for each, `variations` makes cases of them, and `trials`
//! runs those in batches and remembers the answers. `findings` groups the failures, and confirms each group alone.

mod batch;
mod breaking;
mod case;
mod catalog;
mod cause;
mod configuration;
mod coverage;
mod findings;
mod journal;
mod objects;
mod resources;
mod schema;
mod search;
mod seeds;
mod subject;
mod trials;
mod variations;

pub use resources::UserResource;
pub use search::{Request, explore};
pub use seeds::Seeds;
