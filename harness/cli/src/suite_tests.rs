//! Each scenario file as a test of its own, on the defaults and held to `--strict`. They share one runner, and so
//! one cluster.

use std::{
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use clap::Parser;
use tfconform_base::Exit;
use tfconform_runtime::runner::Runner;
use tokio::runtime::Runtime;

use crate::{
    cli::Setting,
    matrix::{Snapshots, record_of},
    report::Verdict,
    suite::Suite,
};

#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    setting: Setting,
}

struct Shared {
    runtime: Runtime,
    setting: Setting,
    runner: Runner,
    suite: Suite,
    /// A static is never dropped, so this removes the runner's folder once the tests' process has ended.
    _janitor: Child,
}

static SHARED: LazyLock<Shared> = LazyLock::new(|| {
    tfconform_runtime::tls::install();
    let setting = Defaults::parse_from(["defaults"]).setting;
    let runner = setting.runner(false).unwrap();
    let suite = Suite::open(Some(Path::new(env!("CARGO_MANIFEST_DIR"))), None, &runner.scratch).unwrap();
    let mut janitor = Command::new("sh");
    janitor.args(["-c", "read -r _; sleep 1; rm -rf \"$0\""]).arg(runner.scratch.path());
    let janitor = janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    Shared { runtime: Runtime::new().unwrap(), setting, runner, suite, _janitor: janitor }
});

#[rstest::rstest]
fn scenario(
    #[base_dir = "scenarios"]
    #[files("**/*.y*ml")]
    #[exclude("crds/")]
    file: PathBuf,
) {
    let Shared { runtime, setting, runner, suite, .. } = &*SHARED;
    let scenarios = suite.select(&[file.display().to_string()], &[]).unwrap();
    let cell = runtime.block_on(setting.axes(runner, &scenarios)).unwrap().cells(&scenarios).unwrap().remove(0);
    let mut record = record_of(runner, &cell, &runtime.block_on(runner.run(&cell)), &[]);
    if cell.scenario.snapshot {
        Snapshots { folder: suite.root.join("snapshots"), update: false, writable: true }.judge(&mut record).unwrap();
    }
    let story = [record.message.as_deref(), Some(record.diff.as_ref().unwrap_or(&record.transcript))]
        .map(Option::unwrap_or_default);
    assert_eq!(record.exit(true), Exit::Clean, "{} {:?}\n{}", record.verdict, record.concerns, story.join("\n"));
    // What the defaults cannot run must say so itself. The container tests run those that need controllers.
    let requires = &cell.scenario.requires;
    let is_for_elsewhere = requires.controllers == Some(true)
        || requires.engine.is_some()
        || requires.version.is_some()
        || requires.kubernetes.is_some();
    assert!(record.verdict != Verdict::Unsupported || is_for_elsewhere, "{}", story[0]);
}
