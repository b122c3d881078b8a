//! Finding, fetching and caching the programs that the harness drives.

mod cache;
mod channel;
mod packages;
pub mod registry;

pub use cache::Cache;
pub use packages::{Toolchain, find_provider, sha256};
