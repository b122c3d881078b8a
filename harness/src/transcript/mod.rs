//! A run told step by step, with nothing in it that varies between equal runs, and no Secret's value.

mod lines;
mod plan;
mod redact;
mod secrets;
mod traffic;

pub use lines::{Transcript, title};
pub use redact::Redactor;
pub use secrets::Secrets;
