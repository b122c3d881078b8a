//! Providers: their profiles, the configuration rendered for them, and their processes.

mod profile;
mod relay;
mod render;
mod schema;
mod server;

pub use profile::{Profile, Profiles};
pub use render::{ImportBlock, Rendering};
pub use schema::Schema;
pub use server::{Launch, Server};
