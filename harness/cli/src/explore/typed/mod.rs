//! Exploring a provider's resource types from its schema.
//!
//! `catalog` lists the attributes, and `plan` orders them. `variations` finds valid values for each and makes cases of
//! them. `trials` runs those in batches and remembers the answers.
//! `findings` groups the failures, and confirms each group alone.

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
mod plan;
mod resources;
mod results;
mod schema;
mod search;
mod subject;
mod trials;
mod variations;

pub use resources::UserResource;
pub use search::{Request, explore};
