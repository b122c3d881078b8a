//! The operations that only a rehearsal has, and what it records after each of its steps.

mod install;
mod made_up;
mod observer;
mod switch;

pub use install::install;
pub use observer::Observer;
pub use switch::switch;
