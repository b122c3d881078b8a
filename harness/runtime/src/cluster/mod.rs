//! Real Kubernetes API servers, and a plain client for them.
//!
//! `options` holds the flags that choose a kind of cluster. `local`, `container`, `kind` and `existing` each start or
//! reach one kind, and return the `Cluster` of `handle`. Dropping that removes whatever was started.

mod api;
mod container;
mod container_api;
mod container_cli;
mod control_plane;
pub mod crds;
mod credentials;
mod diagnosis;
mod egress;
mod existing;
mod handle;
mod images;
mod kept;
mod kind;
mod kind_config;
mod local;
mod options;

pub use api::{Api, Patch, ask, find};
pub use container_api::ContainerApi;
pub use credentials::ADMIN;
pub use diagnosis::diagnose;
pub use egress::SOCKET as EGRESS_SOCKET;
pub use handle::{Cluster, DEFAULT_VERSION, Nodes, Setup, Start};
pub use kept::simulate_node;
pub use local::packages as local_packages;
pub use options::{ClusterKind, Options, start};
