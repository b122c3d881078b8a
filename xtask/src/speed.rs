//! `cargo xtask bench`: the `speed` benchmark.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::Result;
use crate::cargo::cargo;
use crate::command::hand_over;

pub(crate) fn run(args: &[OsString]) -> Result<ExitCode> {
    hand_over(cargo("bench").args(["--bench", "speed", "--"]).args(args))
}
