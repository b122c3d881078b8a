//! One engine and its providers, at work in one private folder.
//!
//! A [`Session`] takes files and commands, and gives replies. It decides whether a provider is kept running between
//! commands or started by the engine. It knows nothing of scenarios or clusters.

mod binaries;
mod choice;
mod commands;
mod engine;
mod helm_repositories;
mod invocation;
mod keep;
mod plugin;
mod schemas;
mod workspace;

pub use binaries::{Binaries, Memo, Origin, ProviderBinary};
pub use choice::{Build, EngineChoice, ProviderChoice};
pub use commands::{Mode, Options, Session};
pub use engine::Engine;
use invocation::Invocation;
pub use keep::hand_over;
pub use schemas::{Schemas, Whole};
pub use workspace::Workspace;
