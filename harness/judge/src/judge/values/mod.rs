//! Holds a resource's attributes against its object, for `sends`, `reads` and `extras`.
//!
//! `pairs` finds the field of each attribute, by its name in the kind's OpenAPI schema. `sent` and `read` give the
//! [discrepancies](crate::trace::Discrepancy). The executor then asks the API server about those that may mean nothing.

mod awaited;
mod outputs;
mod pairs;
mod read;
mod schema;
mod sent;
mod settings;

pub use awaited::awaited;
pub use outputs::{is_data_source, may_have_stale_output, stale_outputs};
pub use pairs::Holding;
pub use read::{left_over, read};
pub use schema::Schema;
pub use sent::{Sending, sent};
pub use settings::settings;
