//! `tfconform run`: runs the selected scenarios on each provider, engine and cluster, and reports the results.

use std::{
    collections::{BTreeMap, HashMap},
    num::NonZeroU16,
    path::PathBuf,
    sync::Arc,
    time::Instant,
};

use tfconform_base::{Error, Exit, Result, terminal};
use tfconform_format::scenario::Scenario;
use tfconform_runtime::{
    interrupt,
    runner::{Runner, trace_folder},
    session::{Build, Mode},
};

use super::{
    attach::Attached,
    console,
    setting::{Setting, SuiteArgs, path_flags},
    watch::Watched,
};
use crate::{
    matrix::{self, Axes, Matrix, ShardChoice, Snapshots},
    report::{Outputs, Record, Report, Shard},
    suite::Suite,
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
    #[arg(long, value_name = "DIR", conflicts_with = "repeat")]
    trace: Option<PathBuf>,
    /// Do one run on a provider that you started with `env -i PROVIDER -debug`; give the JSON that it printed
    #[arg(long, value_name = "JSON", conflicts_with_all = ["providers", "repeat", "watch", "fresh_provider", "keep", "timeout"])]
    attach: Option<String>,
    /// Run again when the provider's binary or a selected file changes, on the same cluster
    #[arg(long, conflicts_with_all = ["keep", "shard"])]
    watch: bool,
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
        let (update, writable) = (self.update, self.snapshots.is_some() || !suite.built_in);
        if update && !writable {
            return Err(Error::Usage(
                "the built-in suite's snapshots cannot be updated; name a folder for yours with --snapshots".into(),
            ));
        }
        let folder = self.snapshots.clone().unwrap_or(suite.root.join("snapshots"));
        Ok((!self.no_snapshots && self.suite.crds.is_none()).then_some(Snapshots { folder, update, writable }))
    }
}

/// The scenarios, and what they run on.
struct Selection {
    scenarios: Vec<Arc<Scenario>>,
    axes: Axes,
}

/// What stays the same from one round of `--watch` to the next. Without that flag there is one round.
struct Rounds<'a> {
    args: &'a Args,
    runner: &'a Runner,
    suite: &'a Suite,
    snapshots: Option<Snapshots>,
    attached: Option<Attached>,
}

/// What a round has found so far.
struct Round {
    began: Instant,
    records: BTreeMap<usize, Record>,
    shard: Option<Shard>,
}

impl Round {
    fn new() -> Self {
        Self { began: Instant::now(), records: BTreeMap::new(), shard: None }
    }

    /// Prints the summary, and gives the report.
    fn conclude(self, args: &Args, interrupted: bool) -> Report {
        let results = self.records.into_values().collect();
        let report = Report { strict: args.strict, interrupted, shard: self.shard, ..Report::new(results) };
        console::summary(&report, self.began.elapsed(), args.verbose);
        report
    }
}

pub async fn run(args: Args) -> Result<Exit> {
    let (mut progress, interrupted) = (Round::new(), interrupt::signalled());
    let attached = args.attach.as_deref().map(Attached::parse).transpose()?;
    let mut runner = args.setting.runner_for(&args.suite, args.keep)?;
    let suite = args.suite.open(&runner.scratch)?;
    let (scenarios, snapshots) = (suite.select(&args.select, &args.tags)?, args.snapshots(&suite)?);
    runner.options.trace.clone_from(&args.trace);
    if let Some(attached) = &attached {
        let provider = attached.provider(&runner.options.profiles, &scenarios, None)?;
        runner.options.attach = Some(attached.for_engine(&provider.profile));
    }
    // A traced run has fresh providers, and an attached one can have none. So neither is run again to confirm it.
    if args.trace.is_some() || attached.is_some() {
        runner.options.mode = Mode::Fresh;
    }

    let rounds = Rounds { args: &args, runner: &runner, suite: &suite, snapshots, attached };
    let work = async {
        let selection = rounds.selection(scenarios).await?;
        if args.watch { rounds.watch(selection).await } else { rounds.run(&selection, &mut progress).await }
    };
    let finished = tokio::select! {
        finished = work => Some(finished),
        () = interrupted => None,
    };
    let stopped = runner.stop().await;
    let (is_interrupted, finished) = (finished.is_none(), finished.unwrap_or(Ok(Vec::new())));
    // With --watch, the reports of the last whole round stay as they are.
    let report = (finished.is_ok() && !args.watch).then(|| progress.conclude(&args, is_interrupted));
    console::kept(finished.iter().chain(&stopped).flatten().cloned().collect());
    let written = report.iter().try_for_each(|report| args.outputs.write(report));
    let exit = finished.map(|_| report.map_or(Exit::Interrupted, |report| report.exit()));
    Ok(Exit::worst([exit, written.and(Ok(Exit::Clean)), stopped.and(Ok(Exit::Clean))]))
}

impl Rounds<'_> {
    async fn selection(&self, scenarios: Vec<Arc<Scenario>>) -> Result<Selection> {
        let mut setting = self.args.setting.clone();
        let version = setting.provider_version.take_if(|_| self.attached.is_some());
        let mut axes = setting.axes(self.runner, &scenarios).await?;
        if let Some(attached) = &self.attached {
            axes.providers = vec![attached.provider(&axes.profiles, &scenarios, version)?];
        }
        Ok(Selection { scenarios, axes })
    }

    /// Returns the commands that end what `--keep` has left so far.
    async fn run(&self, Selection { scenarios, axes }: &Selection, progress: &mut Round) -> Result<Vec<String>> {
        let Self { args, runner, attached, .. } = self;
        let mut cells = axes.cells(scenarios)?;
        if let Some(choice) = args.shard {
            let (own, about) = choice.take(cells);
            (cells, progress.shard) = (own, Some(about));
        }
        for cell in &cells {
            args.trace.iter().try_for_each(|root| trace_folder::check(root, cell))?;
            self.snapshots.iter().try_for_each(|snapshots| snapshots.check(cell))?;
        }
        attached.iter().try_for_each(|attached| attached.claim(&cells, &runner.binaries.toolchain.cache))?;
        let flags = [args.suite.flags(), args.setting.flags(), path_flags("--snapshots", &args.snapshots)].concat();
        let console = console::Console::new(&cells, args.strict);
        let (repeat, snapshots) = (args.repeat.get().into(), self.snapshots.as_ref());
        matrix::execute(&Matrix { runner, cells: &cells, repeat, snapshots, flags: &flags }, |position, mut record| {
            attached.iter().for_each(|attached| attached.annotate(&mut record));
            console.result(&record);
            progress.records.insert(position, record);
        })
        .await
    }

    /// Does a round now, and one after each change, until it is dropped.
    async fn watch(&self, selection: Selection) -> Result<Vec<String>> {
        let Args { trace, outputs: Outputs { json, junit, markdown, html }, .. } = self.args;
        let outputs = [trace, json, junit, markdown, html].into_iter().flatten().cloned();
        let (args, mut watched) = (self.args, Watched::new(outputs.collect()));
        let whole_suite = args.select.is_empty().then(|| self.suite.root.join("scenarios"));
        watched.add(args.select.iter().map(PathBuf::from).filter(|path| path.is_dir()).chain(whole_suite));
        watched.add(args.setting.profiles.iter().cloned());
        let (folder, mut copies) = (self.runner.scratch.folder("watched-")?, HashMap::new());
        for (index, provider) in selection.axes.providers.iter().enumerate() {
            if let Build::Path { path, .. } = &provider.build {
                copies.insert(path.clone(), folder.path().join(index.to_string()));
            }
        }
        watched.add(copies.keys().cloned());

        let mut selection = Ok(selection);
        loop {
            // Also after a failed selection, since a broken CRD file may be its cause.
            watched.add(self.suite.crds.take_files());
            selection.iter().flat_map(|all| &all.scenarios).for_each(|scenario| watched.add_scenario(scenario));
            let round = async {
                let selection = selection?;
                for (binary, copy) in &copies {
                    watched.copy_when_whole(binary, copy).await?;
                }
                self.runner.binaries.use_copies(copies.clone());
                self.run_and_report(&selection).await
            };
            round.await.unwrap_or_else(terminal::error);
            terminal::say("\nWaiting for a change. Ctrl-C ends.");
            let changed = watched.change().await;
            terminal::say(format_args!("\n{} has changed.", terminal::printable(&changed.to_string_lossy())));
            // A build may have removed the binary for now, and the selection needs it.
            while copies.keys().any(|binary| !binary.is_file()) {
                watched.change().await;
            }
            selection = async { self.selection(self.suite.select(&args.select, &args.tags)?).await }.await;
        }
    }

    async fn run_and_report(&self, selection: &Selection) -> Result<()> {
        let mut progress = Round::new();
        self.run(selection, &mut progress).await?;
        let report = progress.conclude(self.args, false);
        self.args.outputs.write(&report)?;
        if report.exit() == Exit::Error {
            // The cluster may be what broke, so the next round gets a new one.
            self.runner.stop().await?;
        }
        Ok(())
    }
}
