//! Compiles a scenario into a [`Program`]: a first configuration, and a list of primitive operations.
//!
//! Compiling is the only validation. It resolves every name, applies every edit and parses each Terraform text once,
//! so a reader of the program meets no case that could be invalid. The executor, `export` and explore's plain client
//! all read the program, and never the steps. A program fits any provider: `provider::Rendering` binds it to one.

mod chart;
mod compile;
mod configuration;
mod context;
mod edit;
mod model;
mod upgrade;
mod verbs;

pub use chart::{Chart, ChartSource};
pub use compile::{compile, mistakes, named_paths};
pub use configuration::{Configuration, Source};
pub use model::*;
pub use upgrade::{Phase, Switch};
