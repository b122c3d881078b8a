//! Cases from a provider's schema, for its typed resources.
//!
//! `catalog` lists the attributes, and `plan` orders them. `variations` finds valid values for each, and makes cases of
//! them. `walk` hands those to the search.

mod blocks;
mod breaking;
mod catalog;
mod configuration;
mod coverage;
mod edges;
mod plan;
mod prototype;
mod resources;
mod schema;
mod source;
mod variations;
mod walk;

pub use resources::UserResource;
pub use source::explore;
