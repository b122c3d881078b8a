//! Making up cases, and reducing those that a provider fails to a few small scenarios.
//!
//! There is one `search`. It gets its cases from a `source`, which is `manifests` or `typed`. `trials` takes them
//! from the `queue` in batches, and the `journal` remembers how each ended. Failures are grouped by their cause, and
//! `shrink` makes one case of each group small.

mod case;
mod cut;
mod files;
mod finding;
mod journal;
mod known;
mod manifests;
mod queue;
mod record;
mod request;
mod search;
mod seeds;
mod show;
mod shrink;
mod source;
mod trials;
mod typed;
mod wording;

pub use files::ScenarioFolder;
pub use manifests::{Input, groundwork};
pub use record::Exploration;
pub use request::{Budget, Request};
pub use show::summary;
pub use typed::UserResource;
