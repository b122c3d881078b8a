//! The syntax of a scenario file, as data. What the steps mean is the business of `program`.

mod access;
mod crd;
mod expectations;
mod load;
mod model;
pub mod namespace;
mod options;
mod schema;
mod shorthand;
mod simulation;
mod step;
mod upgrade;

pub use access::{Rule, User, Webhook};
pub use crd::{Crd, CrdFolders};
pub use expectations::{Check, EngineName, KnownBug, Requires, StepRef};
pub use load::{known_bugs, parse};
pub use model::{DEFAULT_PROVIDER, FieldManager, Scenario};
pub use options::*;
pub use schema::json_schema;
pub use shorthand::OneOrMany;
pub use simulation::{Pace, Paces, Simulate};
pub use step::Step;
pub use upgrade::{Binary, Upgrade};
