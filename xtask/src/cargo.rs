//! Calling cargo on this repository, from whichever folder the task was started in.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::command::output;

/// The repository's root.
pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// `cargo VERB` on the `tfconform` package. The current folder stays, for the user's relative paths.
pub(crate) fn cargo(verb: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    forget_package(&mut command).arg(verb).arg("--manifest-path").arg(root().join("Cargo.toml"));
    command.args(["--package", "tfconform"]);
    command
}

/// Drops the variables that `cargo run` set for the xtask. Build scripts that watch them would run again.
pub(crate) fn forget_package(command: &mut Command) -> &mut Command {
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// The folder in which `tfconform` has unpacked conda-forge's `PACKAGE@VERSION`.
pub(crate) fn fetch(package: &str) -> Result<PathBuf> {
    output(cache_fetch().arg(package)).map(PathBuf::from)
}

/// Fetches the packages that a run with no flags needs.
pub(crate) fn fetch_defaults() -> Result {
    output(&mut cache_fetch()).map(drop)
}

fn cache_fetch() -> Command {
    let mut command = cargo("run");
    command.args(["--quiet", "--bin", "tfconform", "--", "cache", "fetch"]);
    command
}
