//! `tfconform explore`.

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use super::setting::Setting;
use crate::{
    error::{Context, Result},
    exit::Exit,
    explore::{self, Budget, Folder, Input, Progress, Search},
    interrupt, scratch, terminal,
    version::{self, Version},
};

const DEFAULT_CASES: usize = 100;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files of Kubernetes objects
    #[arg(required = true, value_name = "MANIFEST")]
    manifests: Vec<PathBuf>,
    /// A file of CRDs that the manifests need; repeatable
    #[arg(long = "crd", value_name = "FILE")]
    crds: Vec<PathBuf>,
    /// The folder that each finding is written to, as a scenario
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many valid cases to run [default: 100, or no limit with --time]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Start no case after this long, such as 10m; shrinking comes on top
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
    let input = Input::read(&args.manifests, &args.crds)?;
    let runner = args.setting.runner(false)?;
    let (out, drafts) = (Folder::create(&args.out)?, Folder::create(&runner.scratch.path().join("cases"))?);
    let cases = args.cases.map(usize::from).or(args.time.is_none().then_some(DEFAULT_CASES));
    let search = Search {
        runner: &runner,
        input: &input,
        budget: Budget { cases, time: args.time, shrink_runs: args.shrink_runs },
        upgrade_from: args.upgrade_from.as_ref(),
        drafts: &drafts,
        out: &out,
    };

    let mut progress = Progress::new(args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)));
    let work = async {
        let groundwork = [explore::groundwork(&input, &drafts)?];
        let cells = args.setting.axes(&runner, &groundwork).await?.cells(&groundwork)?;
        for same_cluster in cells.chunk_by(|one, other| one.kubernetes == other.kubernetes) {
            for cell in same_cluster {
                search.explore(cell, &mut progress).await?;
            }
            runner.stop().await?;
        }
        Ok(())
    };
    let finished: Option<Result<()>> = tokio::select! {
        finished = Box::pin(work) => Some(finished),
        () = interrupted => None,
    };
    let stopped = runner.stop().await;

    let mut report = progress.into_report(&args.setting.flags());
    report.interrupted = finished.is_none();
    let broken = finished.and_then(Result::err);
    if let Some(error) = broken.clone().filter(|_| report.cases.is_empty()) {
        return Err(error);
    }
    explore::summary(&report);
    let written = args.json.iter().try_for_each(|file| {
        scratch::publish(file, serde_json::to_string_pretty(&report).usage("cannot write the report")? + "\n")
    });
    let failures = [broken, written.err(), stopped.err()].into_iter().flatten();
    Ok(failures.inspect(|error| terminal::error(error)).map(|error| error.exit()).fold(report.exit(), Exit::max))
}
