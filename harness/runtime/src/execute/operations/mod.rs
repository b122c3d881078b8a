//! One file for each operation, or for a few that belong together.

pub mod apply;
mod assert;
mod fault;
mod import;
mod release;
mod table;
mod target;
mod user;
mod webhook;
mod write;

pub use release::fetch;
pub use table::perform;
pub use user::act_as;
