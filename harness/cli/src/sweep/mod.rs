//! A sweep runs scenarios over a provider's releases. `history` stores the results, `order` chooses the next run and
//! `measure` makes it. From the results come the ranges of `known_bugs` (`ranges`, `rewrite`, `audit`) and the list of
//! bugs by release (`compatibility`), which the Markdown `summary` and the site show.

mod audit;
mod axis;
mod bug;
mod compatibility;
mod digest;
#[cfg(test)]
mod fixture;
mod history;
mod measure;
mod order;
mod ranges;
pub mod resources;
mod results;
mod rewrite;
mod series;
mod summary;
mod timeline;

pub use audit::audit;
pub use bug::Bug;
pub use compatibility::{Compatibility, compatibility};
pub use history::{History, RESULTS_FILE};
pub use measure::Sweep;
pub use results::{ScenarioResults, StoredRun, Symptom};
pub use rewrite::rewrite;
pub use summary::summary;
pub use timeline::{Status, Timeline};
