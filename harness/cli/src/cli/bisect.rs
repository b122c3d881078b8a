//! `tfconform bisect`.

use std::path::PathBuf;

use itertools::Itertools;
use tfconform_base::{
    Error, Exit, Result,
    output::{self, Access},
    terminal::{self, printable},
    version::{self, Range, Version},
};
use tfconform_format::{provider::Profile, scenario::DEFAULT_PROVIDER};
use tfconform_runtime::{
    runner::{Cell, Runner},
    session::{EngineChoice, ProviderChoice},
};

use super::{
    choices,
    setting::{Setting, SuiteArgs},
};
use crate::bisect::{self, Bisection, Candidates, git};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("providers", |flag| flag.value_name("SOURCE").help("The provider [default: the one that the scenario requires, else hashicorp/kubernetes]")),
    mut_arg("engines", |flag| flag.help("tofu, terraform, terraform@1.9.8, or a path [default: tofu]")),
    mut_arg("kubernetes", |flag| flag.help("1.32 or 1.32.3 [default: the pinned release]")),
    mut_arg("provider_version", |flag| flag.requires("git").help("With --git: the release that each build counts as [default: newer than all]"))
)]
pub struct Args {
    /// A scenario file, or part of an id
    scenario: String,
    /// The older end: a release or, with --git, a commit
    #[arg(long, value_name = "V")]
    from: String,
    /// The newer end: a release, `latest` or, with --git, a commit
    #[arg(long, value_name = "V")]
    to: String,
    /// Run everything between the ends, and report every flip
    #[arg(long)]
    all: bool,
    /// Write the answer as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Search the commits of this clone, which is only read
    #[arg(long, value_name = "REPO", requires_all = ["build", "binary"], help_heading = "Commits")]
    git: Option<PathBuf>,
    /// The shell command that builds a commit, run at the top of a clean checkout
    #[arg(long, value_name = "COMMAND", requires = "git", help_heading = "Commits")]
    build: Option<String>,
    /// The file that it makes, from the top of the checkout
    #[arg(long, value_name = "PATH", requires = "git", help_heading = "Commits")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    setting: Setting,
}

pub async fn run(args: Args) -> Result<Exit> {
    args.setting.run(&args.suite, async |runner| args.search(runner).await).await
}

impl Args {
    async fn search(&self, runner: &Runner) -> Result<Exit> {
        let bisection = self.bisection(runner).await?;
        let Bisection { cell: Cell { scenario, provider, engine, .. }, candidates } = &bisection;
        let (id, source) = (printable(&scenario.id), &provider.profile.source);
        let (count, noun) = (candidates.count(), candidates.noun());
        terminal::remark(format_args!("bisecting {id} over {count} {noun}s of {source}, under {engine}"));
        let found = bisect::conclude(&bisection, runner, self.all).await?;
        terminal::say(format_args!("\n{}", bisect::describe(&bisection, &found)));
        if let Some(path) = &self.json {
            output::report(path, &found.json(&bisection), Access::Shared)?;
        }
        Ok(found.exit())
    }

    async fn bisection(&self, runner: &Runner) -> Result<Bisection> {
        let setting = &self.setting;
        let scenario = self.suite.open(&runner.scratch)?.select_one(&self.scenario)?;
        let kubernetes = one("--kubernetes", &setting.kubernetes)?.cloned();
        let engine = choices::engine(one("--engine", &setting.engines)?.map_or("tofu", String::as_str), runner).await?;

        let profiles = &runner.options.profiles;
        let in_an_end = [&self.from, &self.to].into_iter().find_map(|end| Some(end.split_once('@')?.0));
        let source = one("--provider", &setting.providers)?.map(String::as_str);
        let profile = match source.or(in_an_end.filter(|_| self.git.is_none())) {
            Some(source) => profiles.get(source)?,
            None => match self.binary.as_deref().and_then(|binary| profiles.for_binary(binary)) {
                Some(profile) => profile,
                None => profiles.get(scenario.required_provider().unwrap_or(DEFAULT_PROVIDER))?,
            },
        };
        let candidates = match (&self.git, &self.build, &self.binary) {
            (Some(repository), Some(build), Some(binary)) => Candidates::Commits {
                commits: git::history(repository, &self.from, &self.to).await?,
                checkout: git::Checkout::new(repository, build, binary, &runner.scratch).await?,
                version: setting.provider_version.clone(),
            },
            _ => Candidates::Releases(self.releases(runner, &profile, &engine).await?),
        };
        let provider = ProviderChoice::release(profile.clone(), profile.pinned.clone());
        Ok(Bisection { cell: Cell { scenario, provider, engine, kubernetes }, candidates })
    }

    async fn releases(&self, runner: &Runner, profile: &Profile, engine: &EngineChoice) -> Result<Vec<Version>> {
        let end = async |flag: &str, text: &str| {
            let release = match text.split_once('@') {
                Some((source, release)) if profile.is(source) => release,
                Some(_) => return Err(Error::Usage(format!("{flag} {text} is not a release of {}", profile.source))),
                None => text,
            };
            if release == "latest" {
                return runner.binaries.latest(profile, engine).await;
            }
            version::release(release).map_err(|cause| Error::Usage(format!("{flag}: {cause}")))
        };
        let (from, to) = (end("--from", &self.from).await?, end("--to", &self.to).await?);
        if from >= to {
            return Err(Error::Usage(format!(
                "--from {from} is not older than --to {to}; give the older release first, whichever of them passes"
            )));
        }
        let range: Range = format!("{from}..{to}").parse().map_err(Error::Usage)?;
        let releases = runner.binaries.releases(profile, &range, engine).await?;
        // Searching a narrower range than the one asked for could answer "no flip" wrongly.
        match [("--from", from), ("--to", to)].into_iter().find(|(_, end)| !releases.contains(end)) {
            None => Ok(releases),
            Some((flag, end)) => Err(Error::Usage(format!(
                "{flag} {end}: no such release of {} is to be had; between the ends there are {}",
                profile.source,
                releases.iter().map(Version::to_string).join(", ")
            ))),
        }
    }
}

fn one<'a, T>(flag: &str, values: &'a [T]) -> Result<Option<&'a T>> {
    match values {
        [_, _, ..] => Err(Error::Usage(format!("a bisection varies only the provider's version; give {flag} once"))),
        _ => Ok(values.first()),
    }
}
