//! Making up cases from a user's manifests, and reducing those that a provider fails to a few small scenarios.

mod case_runner;
mod case;
mod change;
mod cut;
mod files;
mod finding;
mod input;
mod plain;
#[cfg(test)]
mod properties;
mod record;
mod reduce;
mod sample;
mod schedule;
mod schema;
mod search;
mod show;
mod shrink;
mod subject;
mod symptom;

pub use case_runner::groundwork;
pub use files::Folder;
pub use input::Input;
pub use search::{Budget, Progress, Search};
pub use show::summary;
