//! Real Kubernetes API servers, of four kinds behind one interface, and a plain client for them.

mod api;
mod container;
mod container_api;
mod container_cli;
mod crds;
mod credentials;
mod diagnosis;
mod existing;
mod flags;
mod handle;
mod images;
mod kind;
mod kind_config;
mod local;
mod options;

pub use api::{Api, Patch};
pub use container_api::ContainerApi;
pub use handle::{Cluster, DEFAULT_VERSION, Programs, Start};
pub use options::{Kind, Options};
