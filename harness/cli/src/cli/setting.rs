//! The flags that say what to run on, which every command that runs scenarios shares.

use std::{
    num::NonZeroU16,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::Args;
use itertools::Itertools;
use tfconform_base::{
    Error, Exit, Result,
    platform::{self, Platform},
    scratch::{self, Scratch},
    terminal,
    version::{self, Range, Version},
};
use tfconform_format::{
    provider::Profiles,
    scenario::{Check, DEFAULT_PROVIDER, Scenario},
};
use tfconform_runtime::{
    cluster, interrupt,
    runner::{self, Runner},
    session::{Build, Mode, Origin},
};

use super::choices;
use crate::{
    matrix::Axes,
    suite::{self, Suite},
};

/// Each has a provider in memory, and an engine.
const SPARE_JOBS: usize = 12;

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Suite")]
pub struct SuiteArgs {
    /// A folder with scenarios/ [default: this folder if it is one, else the built-in suite]
    #[arg(long, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// A file in this folder replaces the one with its path in the suite's crds/; snapshots are then not compared
    #[arg(long, value_name = "DIR")]
    pub crds: Option<PathBuf>,
}

impl SuiteArgs {
    pub fn open(&self, scratch: &Scratch) -> Result<Suite> {
        Suite::open(self.suite.as_deref(), self.crds.as_deref(), scratch)
    }

    /// The same flags, for a command that repeats a run.
    pub fn flags(&self) -> Vec<String> {
        [path_flags("--suite", &self.suite), path_flags("--crds", &self.crds)].concat()
    }
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "What to run on")]
pub struct Setting {
    /// 3.1.0, latest, 2.8.0..2.12.0, alekc/kubectl@2.1.3, a path, or SOURCE@path; repeatable [default: the pinned release]
    #[arg(long = "provider", value_name = "P")]
    pub providers: Vec<String>,
    /// The release that a binary given by path counts as [default: newer than all]
    #[arg(long, value_name = "V", value_parser = version::release)]
    pub provider_version: Option<Version>,
    /// A provider's profile, to add to the built-in ones; repeatable
    #[arg(long = "profile", value_name = "FILE")]
    pub profiles: Vec<PathBuf>,
    /// Where provider releases come from [default: conda-forge, or registry on Arm]
    #[arg(long, value_enum)]
    pub origin: Option<Origin>,
    /// tofu, terraform, terraform@1.9.8, or a path; repeatable [default: tofu]
    #[arg(long = "engine", value_name = "E")]
    pub engines: Vec<String>,
    /// 1.32 or 1.32.3; repeatable [default: the pinned release]
    #[arg(long, value_name = "V")]
    pub kubernetes: Vec<Range>,
    /// How many runs work at a time [default: enough to keep the cores busy]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroU16>,
    /// How long one engine command may take
    #[arg(long, value_name = "D", default_value = "3m", value_parser = timeout)]
    pub timeout: Duration,
    /// Start the provider anew for each command, as users do; slower
    #[arg(long)]
    pub fresh_provider: bool,
    /// Let an advisory check fail a run: clears, repairs, secrets or extras; repeatable
    #[arg(long = "check", value_name = "CHECK", value_delimiter = ',')]
    pub checks: Vec<Check>,
    #[command(flatten)]
    pub cluster: cluster::Options,
}

pub fn timeout(text: &str) -> Result<Duration, String> {
    let parsed =
        humantime::parse_duration(text).ok().filter(|limit| !limit.is_zero() && *limit <= Duration::from_hours(24));
    parsed.ok_or("write a duration of up to a day, such as 30s or 5m".into())
}

impl Setting {
    /// Also removes what killed harnesses have left behind.
    pub fn runner(&self, keep: bool) -> Result<Runner> {
        scratch::sweep();
        let (jobs, spare_jobs) = self.jobs_that_fit();
        let options = runner::Options {
            cluster: self.cluster.clone(),
            origin: self.origin(),
            profiles: Profiles::load(&self.profiles)?,
            jobs,
            spare_jobs,
            timeout: self.timeout,
            mode: if self.fresh_provider { Mode::Fresh } else { Mode::Kept },
            keep,
            checks: self.checks.clone(),
            everywhere: suite::everywhere(None),
            trace: None,
            attach: None,
        };
        Runner::new(options, Scratch::new()?)
    }

    /// The same, with the known bugs that this suite has everywhere.
    pub fn runner_for(&self, suite: &SuiteArgs, keep: bool) -> Result<Runner> {
        let mut runner = self.runner(keep)?;
        runner.options.everywhere = suite::everywhere(Some(&suite.suite.clone().unwrap_or_default()));
        Ok(runner)
    }

    /// Does a command's work until it ends or a signal comes. The cluster is stopped in either case.
    pub async fn run(&self, suite: &SuiteArgs, work: impl AsyncFnOnce(&Runner) -> Result<Exit>) -> Result<Exit> {
        let (interrupted, runner) = (interrupt::signalled(), self.runner_for(suite, false)?);
        let finished = tokio::select! {
            finished = work(&runner) => finished,
            () = interrupted => Ok(Exit::Interrupted),
        };
        Ok(Exit::worst([finished, runner.stop().await.map(|_| Exit::Clean)]))
    }

    fn origin(&self) -> Origin {
        self.origin.unwrap_or(Origin::default_on(Platform::CURRENT))
    }

    /// The fixed jobs and the spare ones. A job that runs out of file descriptors breaks in the middle of a scenario, so
    /// even `--jobs` yields to the limit.
    fn jobs_that_fit(&self) -> (usize, usize) {
        let open_files = platform::raise_open_file_limit();
        let most = platform::jobs_within(open_files);
        let Some(named) = self.jobs.map(|jobs| usize::from(jobs.get())) else {
            let fixed = most.min(platform::cores() + 1);
            return (fixed, SPARE_JOBS.min(most - fixed));
        };
        if named > most {
            terminal::remark(format_args!(
                "using --jobs {most}: {named} jobs do not fit the limit of {open_files} open files (see `ulimit -n`)"
            ));
        }
        (most.min(named), 0)
    }

    /// The providers, engines and Kubernetes versions that the flags name, each once.
    pub async fn axes(&self, runner: &Runner, scenarios: &[Arc<Scenario>]) -> Result<Axes> {
        let mut engines = Vec::new();
        for text in self.engines.iter().map(String::as_str).chain(self.engines.is_empty().then_some("tofu")) {
            engines.push(choices::engine(text, runner).await?);
        }
        let mut providers = Vec::new();
        for text in &self.providers {
            providers.extend(choices::providers(text, &implied_source(scenarios), &engines[0], runner).await?);
        }
        for provider in &mut providers {
            if let Build::Path { version, .. } = &mut provider.build {
                version.clone_from(&self.provider_version);
            }
        }
        if self.provider_version.is_some() && providers.iter().all(|provider| provider.is_release()) {
            return Err(Error::Usage(
                "--provider-version is for a binary given by path; for a release use --provider".into(),
            ));
        }
        let kubernetes = self.kubernetes.iter().cloned().map(Some).unique().pad_using(1, |_| None).collect();
        let providers = providers.into_iter().unique_by(ToString::to_string).collect();
        let engines = engines.into_iter().unique_by(ToString::to_string).collect();
        Ok(Axes { providers, engines, kubernetes, profiles: runner.options.profiles.clone() })
    }

    /// The flags that all cells have in common, for a command that repeats a run.
    pub fn flags(&self) -> Vec<String> {
        let switches =
            [(self.origin() == Origin::Registry, "--origin=registry"), (self.fresh_provider, "--fresh-provider")];
        let switches = switches.iter().filter(|(on, _)| *on).map(|(_, flag)| (*flag).to_owned()).collect();
        let checks = self.checks.iter().map(|check| format!("--check={check}")).collect();
        [path_flags("--profile", &self.profiles), self.cluster.arguments(), switches, checks].concat()
    }
}

/// The provider that a bare version such as `3.1.0` refers to: the one that all the scenarios require, or else the
/// default provider.
pub fn implied_source(scenarios: &[Arc<Scenario>]) -> String {
    let required = scenarios.iter().map(|it| it.required_provider().unwrap_or(DEFAULT_PROVIDER).to_lowercase());
    required.dedup().exactly_one().unwrap_or(DEFAULT_PROVIDER.into())
}

pub fn path_flags<'a>(flag: &str, paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<String> {
    paths.into_iter().flat_map(|path| [flag.to_owned(), Path::display(path).to_string()]).collect()
}
