//! The tests that need a container engine. `cargo xtask test-containers` gives them one of their own, and runs them
//! one at a time.

#[path = "../cli/support.rs"]
mod support;

#[path = "../cli/decoys.rs"]
mod decoys;

mod kept;
mod podman;

mod bad_starts;
mod clean_up;
mod exposure;
mod verdicts;
