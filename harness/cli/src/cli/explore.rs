//! `tfconform explore`.

use std::{cell::RefCell, num::NonZeroUsize, path::PathBuf, time::Duration};

use itertools::Itertools;
use tfconform_base::{
    Context, Error, Exit, Result,
    output::{self, Access},
    version::{self, Version},
};
use tfconform_runtime::{
    interrupt,
    runner::{Cell, Runner},
    session::ProviderChoice,
};

use super::{choices, setting::Setting};
use crate::{
    explore::{self, Budget, Exploration, Input, Request, ScenarioFolder, UserResource},
    matrix::ShardChoice,
    suite::Suite,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files of Kubernetes objects, .tf files, or folders of .tf files
    #[arg(required_unless_present = "types", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A resource type or a data source to explore from the provider's schema, or `all`; repeatable
    #[arg(long = "resource", value_name = "TYPE")]
    types: Vec<String>,
    /// Report only what this release does better or otherwise; written as for --provider
    #[arg(long, value_name = "P")]
    baseline: Option<String>,
    /// Explore only this part of the resources' attributes, such as 2/4
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardChoice>,
    /// How many cases share one configuration
    #[arg(long, value_name = "N", default_value = "50", value_parser = clap::value_parser!(u16).range(1..=1000))]
    batch: u16,
    /// Valid values for a provider's resources, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    seeds: Option<PathBuf>,
    /// A file of CRDs that the manifests need; repeatable
    #[arg(long = "crd", value_name = "FILE")]
    crds: Vec<PathBuf>,
    /// The folder that each finding is written to, as a scenario
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many valid cases to run [default: 100 for manifests, one pass for resources, no limit with --time]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Start no case after this long, such as 10m; shrinking counts too
    #[arg(long, value_name = "D", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// The same seed gives the same cases [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How often the provider may run to shrink one finding
    #[arg(long, value_name = "N", default_value_t = 30)]
    shrink_runs: usize,
    /// The release that writes the state on the upgrade path [default: a pinned one, for hashicorp/kubernetes]
    #[arg(long, value_name = "V", value_parser = version::release)]
    upgrade_from: Option<Version>,
    /// Write the cases and the findings as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    setting: Setting,
}

pub async fn run(args: Args) -> Result<Exit> {
    let interrupted = interrupt::signalled();
    let (terraform, manifests): (Vec<PathBuf>, Vec<PathBuf>) =
        args.files.iter().cloned().partition(|path| path.is_dir() || path.extension().is_some_and(|end| end == "tf"));
    let (input, resources) = (Input::read(&manifests, &args.crds)?, UserResource::read_all(&terraform)?);
    if args.shard.is_some() && !manifests.is_empty() {
        return Err(Error::Usage(
            "--shard splits the attributes of resources; for manifests give each run its own --seed".into(),
        ));
    }
    let runner = args.setting.runner(false)?;
    let (out, drafts) =
        (ScenarioFolder::create(&args.out)?, ScenarioFolder::create(&runner.scratch.path().join("cases"))?);
    let groundwork = [explore::groundwork(&input, &drafts)?];
    let axes = args.setting.axes(&runner, &groundwork).await?;
    let cells = axes.cells(&groundwork)?;
    let baseline = match &args.baseline {
        Some(text) => Some(baseline(text, &cells[0], &runner).await?),
        None => None,
    };
    let (suite, flags) = (Suite::open(None, None, &runner.scratch)?.select(&[], &[])?, args.setting.flags());
    let request = Request {
        runner: &runner,
        input: &input,
        types: &args.types,
        resources: &resources,
        shard: args.shard,
        batch_size: args.batch.into(),
        seeds: args.seeds.as_deref(),
        baseline: baseline.as_ref(),
        suite: &suite,
        flags: &flags,
        budget: Budget { cases: args.cases.map(usize::from), time: args.time, shrink_runs: args.shrink_runs },
        upgrade_from: args.upgrade_from.as_ref(),
        drafts: &drafts,
        out: &out,
    };

    let report = RefCell::new(Exploration::new(args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000))));
    let work = async {
        for same_cluster in cells.chunk_by(|one, other| one.kubernetes == other.kubernetes) {
            for cell in same_cluster {
                request.explore(cell, &report).await?;
            }
            runner.stop().await?;
        }
        Ok(Exit::Clean)
    };
    let finished = tokio::select! {
        finished = Box::pin(work) => finished,
        () = interrupted => Ok(Exit::Interrupted),
    };
    let stopped = runner.stop().await.map(|_| Exit::Clean);

    let mut report = report.into_inner();
    report.interrupted = finished == Ok(Exit::Interrupted);
    if finished.is_err() && report.cases.is_empty() {
        return Ok(Exit::worst([finished, stopped]));
    }
    explore::summary(&report);
    let written = args.json.iter().try_for_each(|file| {
        let text = serde_json::to_string_pretty(&report).usage("cannot write the report")? + "\n";
        output::report(file, &text, Access::Private)
    });
    Ok(Exit::worst([Ok(report.exit()), finished, written.map(|()| Exit::Clean), stopped]))
}

/// A bare version or path means the provider of `cell`.
async fn baseline(text: &str, cell: &Cell, runner: &Runner) -> Result<ProviderChoice> {
    let found = choices::providers(text, &cell.provider.profile.source, &cell.engine, runner).await;
    let found = found.map_err(|error| choices::about_flag("--baseline", error))?;
    let several = |_| Error::Usage(format!("--baseline {text} is several releases; name one"));
    found.into_iter().exactly_one().map_err(several)
}
