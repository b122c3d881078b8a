//! Finding, fetching and caching the programs that the harness drives.
//!
//! `packages` turns a package's name and a range of versions into a folder. It asks `cache` first, which has
//! `integrity` check the entry. Otherwise `channel` downloads from conda-forge, `repodata` reads the channel's index
//! and `unpack` opens the archive. `registry` fills the same cache through an engine's own installer.

mod cache;
mod channel;
mod integrity;
mod packages;
pub mod registry;
mod repodata;
mod unpack;

pub use cache::Cache;
pub use integrity::sha256;
pub use packages::{Toolchain, find_provider};
