//! `cargo xtask bench` and `cargo xtask regressions`: the programs in `harness/benches`.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::Result;
use crate::cargo::cargo;
use crate::command::hand_over;

pub(crate) fn run(program: &str, args: &[OsString]) -> Result<ExitCode> {
    hand_over(cargo("bench").args(["--bench", program, "--"]).args(args))
}
