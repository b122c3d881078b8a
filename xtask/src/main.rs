//! The repository's own chores. Run them as `cargo xtask TASK`.

mod cargo;
mod command;
mod conformance;
mod containers;
mod measure;

use std::ffi::OsString;
use std::process::ExitCode;

/// A chore that fails has only a sentence to offer.
type Result<T = ()> = std::result::Result<T, String>;

const USAGE: &str = "\
Usage: cargo xtask TASK [ARGS]

Tasks:
  conformance [ARGS]      `tfconform run ARGS` on this repository's suite
  bench [ARGS]            Measure the harness's speed
  regressions [ARGS]      Count the suite's regressions that `explore` finds
  test-containers [ARGS]  Run the tests that need a container engine; ARGS go to the test binary
  with-containers [--kubernetes X.Y.Z]... COMMAND...
                          Run COMMAND with the podman and the images of those tests";

/// The same codes as `tfconform`, so that a broken chore never reads as a failed scenario.
const BAD_USAGE: u8 = 2;
const BROKEN: u8 = 3;

fn main() -> ExitCode {
    let mut args = std::env::args_os().skip(1);
    let task = args.next().unwrap_or_default();
    let args: Vec<OsString> = args.collect();
    let outcome = match task.to_string_lossy().as_ref() {
        "conformance" => conformance::run(&args),
        "bench" => measure::run("speed", &args),
        "regressions" => measure::run("regressions", &args),
        "test-containers" => containers::test_containers(&args),
        "with-containers" => containers::with_containers(&args),
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        other => {
            if !other.is_empty() {
                eprintln!("error: there is no task `{other}`\n");
            }
            eprintln!("{USAGE}");
            return ExitCode::from(BAD_USAGE);
        }
    };
    outcome.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::from(BROKEN)
    })
}
