//! Providers: their profiles, and the configuration that is rendered for them.

mod object_rules;
mod profile;
mod render;
mod render_module;
mod template;

pub use object_rules::{Role, fits};
pub use profile::{Profile, Profiles};
pub use render::{ImportBlock, Rendering};
pub use render_module::{beside_module, requirements};
