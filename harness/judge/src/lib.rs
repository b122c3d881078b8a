//! From the trace of a tfconform run to its verdict and transcript.

pub mod engine;
pub mod judge;
pub mod record;
pub mod trace;
pub mod transcript;
