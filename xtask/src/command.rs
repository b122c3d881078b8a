//! Running other programs.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use crate::Result;

/// Replaces this process with `command`, which thereby gets the signals and gives the exit code.
pub(crate) fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let cause = command.exec();
    Err(format!("cannot start {}: {cause}", command.get_program().display()))
}
