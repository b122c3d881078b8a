//! The commands, and the way from one's result to an exit code.

use std::{path::PathBuf, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use tfconform_base::{Context, Exit, Result, output, scratch, terminal};
use tfconform_format::scenario;
use tfconform_runtime::{interrupt, tls};

use super::*;

/// A conformance harness for Terraform and OpenTofu providers that manage Kubernetes.
#[derive(Debug, Parser)]
#[command(name = "tfconform", version)]
pub enum Command {
    /// Run scenarios, and give each a verdict
    Run(run::Args),
    /// Say whether an upgrade of a provider or of the engine is safe for your own folder of Terraform
    Rehearse(rehearse::Args),
    /// List scenarios
    List(list::Args),
    /// Check scenario files without running them
    Lint(list::Args),
    /// Find the release or the commit at which a scenario's outcome flips
    Bisect(bisect::Args),
    /// Make up cases from your manifests, and report those that the provider fails
    Explore(explore::Args),
    /// Run scenarios over a provider's releases, and write their `known_bugs`
    Sweep(sweep::Args),
    /// Write a static website of the known bugs, from the results of `sweep`
    Site(site::Args),
    /// Write a new scenario
    New(new::Args),
    /// Write a scenario as files and a shell script that need no tfconform
    Export(export::Args),
    /// Merge JSON reports, and write them in other formats
    Report(report::Args),
    /// Say what this machine can run, and how to mend what it can't
    Doctor(doctor::Args),
    /// Show, fill or clean the cache of binaries
    Cache(cache::Args),
    /// Print the JSON Schema of a scenario file, for editors
    Schema,
    /// Print completions for a shell
    #[command(after_help = "For bash, put this in ~/.bashrc:\n  source <(tfconform completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    async fn run(self) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args).await,
            Self::Rehearse(args) => rehearse::run(args).await,
            Self::List(args) => list::list(&args),
            Self::Lint(args) => list::lint(&args),
            Self::Cache(args) => cache::run(args).await,
            Self::Schema => {
                terminal::say(format_args!("{:#}", scenario::json_schema()));
                Ok(Exit::Clean)
            }
            Self::Bisect(args) => bisect::run(args).await,
            Self::Explore(args) => explore::run(args).await,
            Self::Sweep(args) => sweep::run(args).await,
            Self::Site(args) => site::run(&args),
            Self::New(args) => new::run(args).await,
            Self::Export(args) => export::run(args).await,
            Self::Report(args) => report::run(args).await,
            Self::Doctor(args) => doctor::run(args).await,
            Self::Completions { shell } => {
                // clap_complete panics if it cannot write, as when the reader of a pipe has gone.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "tfconform", &mut script);
                terminal::say(String::from_utf8_lossy(&script).trim_end());
                Ok(Exit::Clean)
            }
        }
    }
}

/// Keeps each report off the files that the rest of the command line names. It looks at every argument, so a new flag
/// needs no line here.
fn protect_inputs(matches: &ArgMatches) -> Result<()> {
    let Some((_, arguments)) = matches.subcommand() else { return Ok(()) };
    let (mut reports, mut inputs) = (Vec::new(), Vec::new());
    for id in arguments.ids().map(clap::Id::as_str) {
        // clap also lists a group for each struct of flags, under the struct's name.
        let values = arguments.get_raw(id).into_iter().flatten().filter(|_| !id.starts_with(char::is_uppercase));
        match id {
            "json" | "junit" | "markdown" | "html" | "page" => reports.extend(values.map(PathBuf::from)),
            "out" | "trace" => {}
            _ => {
                let after_source = |value: &std::ffi::OsStr| Some(value.to_str()?.split_once('@')?.1.into());
                inputs.extend(values.flat_map(|value| [Some(PathBuf::from(value)), after_source(value)]).flatten());
            }
        }
    }
    output::expect_reports(&reports, inputs)
}

/// Runs the `tfconform` command with this process's arguments.
pub fn main() -> ExitCode {
    if interrupt::was_forced() {
        scratch::sweep();
        return ExitCode::from(Exit::Interrupted as u8);
    }
    let matches = Command::command().get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    tls::install();
    // The cores are for our children. More workers than this would mostly wake each other up.
    let workers = tfconform_base::platform::cores().div_ceil(8);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build();
    let runtime = interrupt::watch().and(runtime.context("cannot start the runtime"));
    let result = runtime.and_then(|runtime| {
        protect_inputs(&matches)?;
        let result = runtime.block_on(command.run());
        // After an interrupt, an archive may still be being unpacked for nobody.
        runtime.shutdown_timeout(std::time::Duration::from_millis(500));
        result
    });
    ExitCode::from(Exit::worst([result]) as u8)
}
