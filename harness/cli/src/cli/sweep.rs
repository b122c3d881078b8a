//! `tfconform sweep`: runs scenarios over a provider's releases, and compares the results with `known_bugs`.

use std::{path::PathBuf, sync::Arc};

use tfconform_base::{
    Error, Exit, Result,
    output::{self, Access},
};
use tfconform_format::scenario::{EngineName, Scenario};
use tfconform_runtime::{
    runner::Runner,
    session::{Build, EngineChoice},
};

use super::setting::{Setting, SuiteArgs};
use crate::{
    matrix::Axes,
    report,
    suite::Suite,
    sweep::{self, History, Sweep},
};

#[derive(Debug, clap::Args)]
#[command(after_help = "--provider adds releases to run. Without it, the sweep continues where it \
    stopped. Without --engine, a scenario is run under tofu, and under any engine that its `known_bugs` name.")]
pub struct Args {
    /// Scenario files, folders, or parts of ids [default: all]
    #[arg(value_name = "SELECT")]
    select: Vec<String>,
    /// Only scenarios with this tag; repeatable
    #[arg(long = "tag", value_name = "T")]
    tags: Vec<String>,
    /// Where results are kept from one sweep to the next [default: the suite's snapshots/sweep.jsonl]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Count the results in a JSON report of `tfconform run` as measured; repeatable
    #[arg(long = "adopt", value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Only find the releases where a result changes; skip a release that lies between two with the same result
    #[arg(long)]
    flips_only: bool,
    /// Run nothing, and use the stored results
    #[arg(long, conflicts_with = "flips_only")]
    no_run: bool,
    /// Set the `version` of each `known_bugs` entry to what was measured
    #[arg(long)]
    write: bool,
    /// Write a summary of the results, in Markdown
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    setting: Setting,
}

pub async fn run(args: Args) -> Result<Exit> {
    args.setting.run(&args.suite, async |runner| args.sweep(runner).await).await
}

impl Args {
    async fn sweep(&self, runner: &Runner) -> Result<Exit> {
        let suite = self.suite.open(&runner.scratch)?;
        let scenarios = suite.select(&self.select, &self.tags)?;
        let results = self.results(&suite, &scenarios)?;
        let axes = self.setting.axes(runner, &scenarios).await?;
        let [kubernetes] = axes.kubernetes.as_slice() else {
            return Err(Error::Usage("a sweep is on one Kubernetes version; give each its own --results".into()));
        };
        let mut history = History::open(&results, &scenarios, &axes.profiles)?;
        self.add(&mut history, &scenarios, &axes)?;
        if history.series.is_empty() {
            return Err(Error::Usage(format!(
                "{} has no release for the selected scenarios; name some that they can run on, as in --provider \">=2.6.0\"",
                results.display()
            )));
        }
        let sweep =
            Sweep { runner, engines: &axes.engines, kubernetes: kubernetes.clone(), flips_only: self.flips_only };
        if !self.no_run {
            sweep.set_aside_other_flags(&mut history, !self.setting.engines.is_empty(), &self.setting.profiles)?;
        }
        if self.changes_results() {
            history.save()?;
        }
        let exit = if self.no_run { Exit::Clean } else { sweep.measure(&mut history).await? };
        if self.write {
            sweep::rewrite(&history)?;
            history = History::open(&results, &suite.select(&self.select, &self.tags)?, &axes.profiles)?;
        }
        if let Some(path) = &self.page {
            output::report(path, &sweep::summary(&history), Access::Shared)?;
        }
        Ok(exit.max(sweep::audit(&history)))
    }

    fn changes_results(&self) -> bool {
        !self.no_run || !self.reports.is_empty() || !self.setting.providers.is_empty()
    }

    /// The built-in suite is a copy, so what is written there would be lost.
    fn results(&self, suite: &Suite, scenarios: &[Arc<Scenario>]) -> Result<PathBuf> {
        if suite.built_in && self.write && scenarios.iter().any(|scenario| scenario.in_suite) {
            return Err(Error::Usage("--write cannot change the built-in suite; name yours with --suite".into()));
        }
        if suite.built_in && self.changes_results() && self.results.is_none() {
            return Err(Error::Usage(
                "this folder is not a suite, so name a file for the results with --results".into(),
            ));
        }
        Ok(self.results.clone().unwrap_or_else(|| suite.root.join(sweep::RESULTS_FILE)))
    }

    /// Adds what --provider and --adopt name.
    fn add(&self, history: &mut History, scenarios: &[Arc<Scenario>], axes: &Axes) -> Result<()> {
        for provider in &axes.providers {
            let Build::Release(release) = &provider.build else {
                return Err(Error::Usage(format!(
                    "--provider {provider}: a sweep is of releases; `run` tests a binary"
                )));
            };
            for scenario in scenarios {
                for engine in self.engines(scenario, axes) {
                    history.want(scenario, &provider.profile, engine, release)?;
                }
            }
        }
        for path in &self.reports {
            for record in report::read(path)?.results {
                if let Some(scenario) = scenarios.iter().find(|scenario| scenario.id == record.scenario) {
                    history.adopt(&record, scenario, &axes.profiles.get(&record.provider.source)?)?;
                }
            }
        }
        Ok(())
    }

    fn engines(&self, scenario: &Scenario, axes: &Axes) -> Vec<EngineName> {
        let named = scenario.known_bugs.iter().filter_map(|bug| bug.engine).chain(scenario.requires.engine);
        axes.engines.iter().map(EngineChoice::name).chain(named.filter(|_| self.setting.engines.is_empty())).collect()
    }
}
