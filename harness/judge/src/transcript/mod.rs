//! A run told step by step, with nothing in it that varies between equal runs, and no sensitive value.

mod lines;
mod plan;
mod redact;
mod secrets;
mod steps;
mod traffic;

pub use redact::Redactor;
pub use secrets::Secrets;
pub use steps::render;
