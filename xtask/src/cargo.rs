//! Calling cargo on this repository, from whichever folder the task was started in.

use std::path::Path;
use std::process::Command;

/// The repository's root.
pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// `cargo VERB` on the `tfconform` package. The current folder stays, for the user's relative paths.
pub(crate) fn cargo(verb: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // Build scripts that watch these would rebuild, because a plain `cargo build` doesn't set them.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.arg(verb).arg("--manifest-path").arg(root().join("Cargo.toml")).args(["--package", "tfconform"]);
    command
}
