//! A TLS proxy between a provider and the API server.
//!
//! It keeps each write and each refusal as an [`Exchange`], injects the faults that a scenario asks for, and keeps a
//! [`Twin`]'s objects apart from the run's own.

mod actor;
mod body;
mod exchange;
mod fault;
mod forward;
mod log;
mod openapi;
mod protobuf;
mod server;
mod twin;
mod wire;

use tfconform_judge::trace::{Exchange, Verb};

use crate::sandbox::Gate;

pub use actor::Actor;
pub use fault::{Aim, Injection};
pub use log::Log;
pub use openapi::ShortOpenApi;
pub use protobuf::Messages;
pub use server::Recorder;
pub use twin::Twin;
pub use wire::Message;
