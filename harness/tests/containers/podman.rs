//! The tests' own podman.

use std::process::Command;

use crate::support::Finished;

#[track_caller]
pub fn podman(arguments: &str) -> String {
    // These tests count and remove containers, so they must never meet a developer's own engine.
    let private = std::env::var("CONTAINERS_STORAGE_CONF").is_ok_and(|path| path.contains("tfconform-podman-"));
    assert!(private, "run this test with `cargo xtask test-containers`");
    Finished::of(Command::new("podman").args(shlex::split(arguments).unwrap())).exits(0).stdout.trim().to_owned()
}

/// The names of the containers that are running.
pub fn running() -> String {
    podman("ps --format {{.Names}}")
}

/// Removes what a failed test left, so that it does not fail the next one too.
pub fn start_afresh() {
    podman("rm --all --force --volumes --time 0");
    podman("volume prune --force");
}

#[track_caller]
pub fn assert_nothing_is_left() {
    assert_eq!(podman("ps --all --external --format {{.Names}}"), "", "containers are left");
    assert_eq!(podman("volume ls --quiet"), "", "volumes are left");
}
