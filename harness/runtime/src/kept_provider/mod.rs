//! A provider's process that stays from one engine command to the next, and the relay in front of it.

mod relay;
mod schema;
mod server;

pub use schema::Schema;
pub use server::{Launch, Server};
