//! Real Kubernetes API servers, of four kinds behind one interface, and a plain client for them.

mod api;
mod container;
mod crds;
mod credentials;
mod existing;
mod handle;
mod kind;
mod local;
mod options;

pub use api::{Api, Patch};
pub use handle::{Cluster, DEFAULT_VERSION, Programs, Start};
pub use options::{Kind, Options};
