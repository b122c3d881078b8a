//! Runs tfconform programs on real engines, providers and clusters.

mod charts;
pub mod cluster;
pub mod execute;
pub mod git;
pub mod interrupt;
mod kept_provider;
pub mod node;
pub mod process;
pub mod recorder;
pub mod runner;
pub mod sandbox;
pub mod session;
pub mod tls;
pub mod toolchain;
mod webhook;
