//! `tfconform run`: runs the selected scenarios on each provider, engine and cluster, and reports the results.

use std::{collections::BTreeMap, num::NonZeroU16, path::PathBuf, time::Instant};

use super::{
    console,
    setting::{Setting, SuiteArgs, path_flags},
};
use crate::{
    error::{Error, Result},
    exit::Exit,
    interrupt,
    matrix::{self, Matrix, ShardChoice, Snapshots},
    report::{Outputs, Report},
    suite::Suite,
    terminal,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A scenario file, a folder, or part of an id [default: all]
    select: Vec<String>,
    /// Only scenarios with this tag; repeat it for those with any of several tags
    #[arg(long = "tag", value_name = "T")]
    tags: Vec<String>,
    /// Split the runs into N parts, and do only part I
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardChoice>,
    /// Do each run N times, and fail if the results differ
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU16,
    /// Also fail on what is otherwise only reported, such as a known bug that is fixed or a missing snapshot
    #[arg(long)]
    strict: bool,
    /// Print the transcript of every run, also of those that pass
    #[arg(long, short)]
    verbose: bool,
    /// Write each run's configurations, plans, requests and logs into this folder
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// Keep the cluster and each run's folder afterwards, so that you can run more commands there
    #[arg(long)]
    keep: bool,
    /// Keep snapshots here, and not in the suite's snapshots/
    #[arg(long, value_name = "DIR")]
    snapshots: Option<PathBuf>,
    /// Do not compare transcripts with snapshots
    #[arg(long, conflicts_with_all = ["snapshots", "update"])]
    no_snapshots: bool,
    /// Record the transcripts as the snapshots
    #[arg(long, conflicts_with = "crds")]
    update: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    outputs: Outputs,
}

impl Args {
    fn snapshots(&self, suite: &Suite) -> Result<Option<Snapshots>> {
        let writable = self.snapshots.is_some() || !suite.built_in;
        if self.update && !writable {
            return Err(Error::Usage(
                "the built-in suite's snapshots cannot be updated; name a folder for yours with --snapshots".into(),
            ));
        }
        let folder = self.snapshots.clone().unwrap_or(suite.root.join("snapshots"));
        Ok((!self.no_snapshots && self.suite.crds.is_none()).then_some(Snapshots {
            folder,
            update: self.update,
            writable,
        }))
    }
}

pub async fn run(args: Args) -> Result<Exit> {
    let (began, interrupted) = (Instant::now(), interrupt::signalled());
    let mut runner = args.setting.runner(args.keep)?;
    runner.options.trace.clone_from(&args.trace);
    let suite = args.suite.open(&runner.scratch)?;
    let (scenarios, snapshots) = (suite.select(&args.select, &args.tags)?, args.snapshots(&suite)?);
    let flags = [args.suite.flags(), args.setting.flags(), path_flags("--snapshots", &args.snapshots)].concat();

    let (mut records, mut shard) = (BTreeMap::new(), None);
    let work = async {
        let mut cells = args.setting.axes(&runner, &scenarios).await?.cells(&scenarios)?;
        if let Some(choice) = args.shard {
            let (own, about) = choice.take(cells);
            (cells, shard) = (own, Some(about));
        }
        let console = console::Console::new(&cells, args.strict);
        let matrix = Matrix {
            runner: &runner,
            cells: &cells,
            repeat: args.repeat.get().into(),
            snapshots: snapshots.as_ref(),
            flags: &flags,
        };
        matrix::execute(&matrix, |position, record| {
            console.result(&record);
            records.insert(position, record);
        })
        .await
    };
    let finished = tokio::select! {
        finished = work => Some(finished),
        () = interrupted => None,
    };
    let stopped = runner.stop().await;

    let report = Report {
        strict: args.strict,
        interrupted: finished.is_none(),
        shard,
        ..Report::new(records.into_values().collect())
    };
    let finished = finished.unwrap_or(Ok(Vec::new()));
    if finished.is_ok() {
        console::summary(&report, began.elapsed(), args.verbose);
    }
    console::kept(finished.iter().chain(&stopped).flatten().cloned().collect());
    finished?;
    let failures = [args.outputs.write(&report).err(), stopped.err()];
    let exits = failures.into_iter().flatten().inspect(|error| terminal::error(error)).map(|error| error.exit());
    Ok(exits.fold(report.exit(), Exit::max))
}
