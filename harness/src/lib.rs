//! A conformance harness for Terraform and OpenTofu providers that manage Kubernetes.
#![allow(dead_code, unused_imports)]

mod bisect;
mod cli;
mod cluster;
mod error;
mod exit;
mod explore;
mod interrupt;
mod json;
mod object;
mod process;
mod report;
mod scenario;
mod scratch;
mod sweep;
mod terminal;
mod tls;
mod version;
mod yaml;

pub use cli::main;
