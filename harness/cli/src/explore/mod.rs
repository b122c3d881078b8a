//! Making up cases from a user's manifests or a provider's schema, and reducing those that a provider fails to a few small scenarios.

mod case;
mod case_runner;
mod change;
mod crd_fields;
mod cut;
mod files;
mod finding;
mod input;
mod known;
mod plain;
#[cfg(test)]
mod properties;
mod record;
mod reduce;
mod sample;
mod schedule;
mod schema;
mod search;
mod seeds;
mod setting;
mod show;
mod shrink;
mod source;
mod subject;
mod symptom;
pub mod typed;

pub use case_runner::groundwork;
pub use files::Folder;
pub use input::Input;
pub use search::{Budget, Progress, Search};
pub use show::summary;
