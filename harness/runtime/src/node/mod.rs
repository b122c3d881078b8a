//! The simulated node: the only part of a cluster that the harness plays itself. It starts no container.
//!
//! Beside Kubernetes' real controllers and scheduler, it does what a kubelet, a load balancer and a volume provisioner
//! do to the objects in the API. kind is its specification.

mod addresses;
mod handle;
mod namespaces;
mod pod_inputs;
mod pod_status;
mod pods;
mod reconcile;
mod registration;
mod volumes;

pub use handle::{Duties, Scope, SimulatedNode, Simulation};
pub use registration::NAME;
