//! A TLS proxy between a provider and the API server, which keeps each write and each refusal as data.

mod exchange;
mod fault;
mod forward;
mod server;

pub use exchange::{Exchange, Log, Verb};
pub use fault::Injection;
pub use server::{Gate, Recorder};
