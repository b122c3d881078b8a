//! Running other programs.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use crate::Result;

/// Replaces this process with `command`, which thereby gets the signals and gives the exit code.
pub(crate) fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let cause = command.exec();
    Err(cannot_start(command, &cause))
}

/// Runs `command` and returns what it printed. Its errors go straight to the terminal.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|cause| cannot_start(command, &cause))?;
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}", output.status));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Runs `from | to`.
pub(crate) fn pipe(from: &mut Command, to: &mut Command) -> Result {
    let mut source = from.stdout(Stdio::piped()).spawn().map_err(|cause| cannot_start(from, &cause))?;
    let received = output(to.stdin(source.stdout.take().map_or_else(Stdio::null, Stdio::from)));
    // Closes our end, or a source whose reader has failed would block for ever.
    to.stdin(Stdio::null());
    let sent = source.wait().map_err(|cause| cannot_start(from, &cause))?;
    received?;
    if sent.success() { Ok(()) } else { Err(format!("{from:?} ended with {sent}")) }
}

fn cannot_start(command: &Command, cause: &std::io::Error) -> String {
    format!("cannot start {}: {cause}", command.get_program().display())
}
