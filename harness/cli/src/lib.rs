//! A conformance harness for Terraform and OpenTofu providers that manage Kubernetes.

mod bisect;
mod cli;
mod explore;
mod export;
mod flips;
mod matrix;
mod rehearse;
mod report;
mod site;
mod suite;
#[cfg(test)]
mod suite_tests;
mod sweep;

pub use cli::main;
