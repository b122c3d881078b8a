//! Scenarios as data: their format, how they are read and checked, and the suites that hold them.

mod configuration;
mod crd;
mod expectations;
mod hcl;
mod load;
mod model;
pub mod namespace;
mod options;
mod schema;
mod shorthand;
mod step;
mod suite;
mod validate;

pub use configuration::Configuration;
pub use crd::{Crd, CrdFolders};
pub use expectations::{Check, EngineName, KnownBug, Requires, StepRef};
pub use hcl::HclFacts;
pub use load::{from_file, from_text};
pub use model::{DEFAULT_PROVIDER, FieldManager, Scenario};
pub use options::*;
pub use schema::json_schema;
pub use shorthand::OneOrMany;
pub use step::Step;
pub use suite::Suite;
