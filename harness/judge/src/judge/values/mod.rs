//! Holds a resource's attributes against its object, for `sends`, `reads` and `extras`.
//!
//! `pairs` finds the field of each attribute, by its name in the kind's OpenAPI schema. `sent` and `read` give the
//! [discrepancies](crate::trace::Discrepancy). The executor then asks the API server about those that may mean nothing.

mod pairs;
mod read;
mod schema;
mod sent;

pub use pairs::Holding;
pub use read::read;
pub use schema::Schema;
pub use sent::{Sending, sent};
