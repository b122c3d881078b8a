//! A provider that stays from one engine command to the next: its processes, and the relay in front of them.

mod grpc;
mod pool;
mod process;
mod relay;
mod schema;

pub use process::Launch;
pub use relay::Relay;
pub use schema::Schema;
