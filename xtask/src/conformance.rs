//! `cargo xtask conformance`: `tfconform run` on this repository's suite.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::Result;
use crate::cargo::{cargo, root};
use crate::command::hand_over;

pub(crate) fn run(args: &[OsString]) -> Result<ExitCode> {
    let mut command = cargo("run");
    command.args(["--bin", "tfconform", "--", "run"]);
    if !names_a_suite(args) {
        command.arg("--suite").arg(root());
    }
    hand_over(command.args(args))
}

fn names_a_suite(args: &[OsString]) -> bool {
    let mut flags = args.iter().map(|arg| arg.to_string_lossy()).take_while(|arg| arg != "--");
    flags.any(|arg| arg == "--suite" || arg.starts_with("--suite="))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_flag_names_a_suite() {
        let names = |line: &str| names_a_suite(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert!(names("istio --suite mine"));
        assert!(names("--suite=mine"));
        assert!(!names("--strict suite"));
        assert!(!names("-- --suite"));
    }
}
