//! Joins an engine, a provider, a cluster and the checks into the run of one scenario.

mod binaries;
mod cell;
mod claims;
mod driver;
mod keep;
mod ledger;
mod live;
mod outcome;
mod pool;
pub mod requirements;
mod run;
mod stage;
mod steps;
mod waiting;
mod world;

pub use binaries::{Binaries, Origin};
pub use cell::{Build, Cell, EngineChoice, ProviderChoice};
pub use claims::fixed_namespaces;
pub use outcome::{Ending, Outcome};
pub use pool::{Mode, Options, Runner};
pub use stage::Lease;
