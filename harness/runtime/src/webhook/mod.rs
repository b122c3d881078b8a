//! The admission webhook that a scenario's `webhook` steps ask for. The API server reaches it through its egress socket.

mod mutation;
mod review;
mod server;

pub use mutation::mutated;
pub use review::Hooks;
pub use server::{Registration, WebhookServer};
