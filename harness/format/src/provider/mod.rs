//! Providers: their profiles, and the configuration that is rendered for them.

mod fresh;
mod object_rules;
mod profile;
mod render;
mod render_module;
mod template;
mod waits;

pub use fresh::for_fresh_create;
pub use object_rules::{Awaits, ResourceRules, Role, Settings, ValueRules, fits};
pub use profile::{Profile, Profiles, same_source};
pub use render::{ImportBlock, Rendering};
pub use render_module::{beside_module, requirements};
