//! Serves a scenario's `charts` on loopback, as a Helm repository and as an OCI registry.

mod catalog;
mod server;

pub use server::ChartServer;
