//! A conformance harness for Terraform and OpenTofu providers that manage Kubernetes.

mod bisect;
mod cli;
mod cluster;
mod engine;
mod error;
mod execute;
mod exit;
mod explore;
mod export;
mod hcl;
mod interrupt;
mod json;
mod judge;
mod matrix;
mod module;
mod object;
mod output;
mod platform;
mod process;
mod program;
mod provider;
mod recorder;
mod rehearse;
mod report;
mod runner;
mod sandbox;
mod scenario;
mod scratch;
mod session;
mod site;
mod suggestion;
mod suite;
#[cfg(test)]
mod suite_tests;
mod sweep;
mod terminal;
mod tls;
mod toolchain;
mod trace;
mod transcript;
mod version;
mod yaml;

pub use cli::main;
