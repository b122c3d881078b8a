//! A conformance harness for Terraform and OpenTofu providers that manage Kubernetes.

mod bisect;
mod check;
mod cli;
mod cluster;
mod engine;
mod error;
mod exit;
mod explore;
mod export;
mod hcl;
mod interrupt;
mod json;
mod matrix;
mod object;
mod platform;
mod process;
mod provider;
mod recorder;
mod report;
mod runner;
mod scenario;
mod scratch;
mod site;
mod suggestion;
#[cfg(test)]
mod suite_tests;
mod sweep;
mod terminal;
mod tls;
mod toolchain;
mod transcript;
mod version;
mod yaml;

pub use cli::main;
