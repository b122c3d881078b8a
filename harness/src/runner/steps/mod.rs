//! One file for each kind of step, and `engine` for what those that run a command share.

mod apply;
mod assert;
mod cluster;
mod destroy;
mod dispatch;
mod engine;
mod fault;
mod import;
mod release;

pub use apply::SavedPlan;
