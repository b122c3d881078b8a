//! Providers: their profiles, the configuration rendered for them, and their processes.

mod object_rules;
mod profile;
mod relay;
mod render;
mod render_module;
mod schema;
mod server;
mod template;

pub use object_rules::{Role, fits};
pub use profile::{Profile, Profiles};
pub use render::{ImportBlock, Rendering};
pub use render_module::{beside_module, requirements};
pub use schema::Schema;
pub use server::{Launch, Server};
