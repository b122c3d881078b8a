//! `tfconform rehearse`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use indexmap::IndexMap;
use tfconform_base::{
    error::{Error, Result},
    exit::Exit,
    output::{self, Access},
    terminal::{self, printable},
    version::Range,
};
use tfconform_format::{
    module::{Inputs, Missing, Problem, SafeCopy, StandIns},
    provider::Profile,
    scenario::Crd,
};
use tfconform_judge::trace::Phase;
use tfconform_runtime::{
    cluster::{self, ClusterKind},
    execute::{Journal, Side},
    interrupt,
    runner::Runner,
    session::{EngineChoice, Origin},
};

use super::{
    choices,
    setting::{self, Setting},
    sides::{self, Named, Pair},
};
use crate::rehearse::{self, Answer, Move, Question, Rehearsal, Remark, render, scenario};

/// The file in `--out` that lists the missing inputs.
const TO_FILL_IN: &str = "stand-ins.yaml";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder of a root module, which is only read
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What you use now: 2.38.0, hashicorp/helm@2.17.0, terraform, or a binary; repeatable [default: the lock file]
    #[arg(long, value_name = "X")]
    from: Vec<String>,
    /// What you want to use, in the same forms; repeatable [default: the pinned releases]
    #[arg(long, value_name = "X")]
    to: Vec<String>,
    /// The configuration as it will be after the upgrade
    #[arg(long, value_name = "DIR")]
    changed: Option<PathBuf>,

    /// A variable's value; repeatable
    #[arg(long = "var", value_name = "K=V", value_parser = assignment, help_heading = "Inputs")]
    variables: Vec<(String, String)>,
    /// A .tfvars file; repeatable
    #[arg(long = "var-file", value_name = "FILE", help_heading = "Inputs")]
    var_files: Vec<PathBuf>,
    /// YAML that maps the addresses of other providers' resources, and var.NAME, to their values
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    stand_ins: Option<PathBuf>,
    /// The output of `tofu show -json`, to read stand-ins from
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    state: Option<PathBuf>,
    /// CRDs that your cluster has, and that the folder does not make; repeatable
    #[arg(long = "crd", value_name = "FILE", help_heading = "Inputs")]
    crds: Vec<PathBuf>,

    /// Keep the rehearsal in this folder as a scenario, for `run` and `bisect`
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    out: Option<PathBuf>,
    /// Write the answer as JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write the answer as Markdown, for a pull request
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    markdown: Option<PathBuf>,
    /// Write each step's configuration, plan, requests and logs into this folder, secrets included
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    trace: Option<PathBuf>,

    /// The engine, where --from names none: tofu, terraform, terraform@1.9.8, or a path
    #[arg(long, value_name = "E", default_value = "tofu", help_heading = "What to run on")]
    engine: String,
    /// 1.32 or 1.32.3 [default: the pinned release]
    #[arg(long, value_name = "V", help_heading = "What to run on")]
    kubernetes: Option<Range>,
    /// A provider's profile, to add to the built-in ones; repeatable
    #[arg(long = "profile", value_name = "FILE", help_heading = "What to run on")]
    profiles: Vec<PathBuf>,
    /// Where provider releases come from [default: conda-forge, or registry on Arm]
    #[arg(long, value_enum, help_heading = "What to run on")]
    origin: Option<Origin>,
    /// How long one engine command may take
    #[arg(long, value_name = "D", default_value = "5m", value_parser = setting::timeout, help_heading = "What to run on")]
    timeout: Duration,
    #[command(flatten)]
    cluster: cluster::Options,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write NAME=VALUE")
}

/// A rehearsal applies the user's real configuration, so its cluster must start no container and hold nothing else.
fn refuse_real_cluster(kind: ClusterKind) -> Result<()> {
    let harm = match kind {
        ClusterKind::Local | ClusterKind::Container => return Ok(()),
        ClusterKind::Kind => "start your jobs and operators with your real secrets",
        ClusterKind::Existing => "write into that cluster's real namespaces",
    };
    Err(Error::Usage(format!("rehearse does not run on `{kind}`: it would {harm}; use --cluster local or container")))
}

pub async fn run(args: Args) -> Result<Exit> {
    refuse_real_cluster(args.cluster.kind())?;
    let interrupted = interrupt::signalled();
    let setting = Setting {
        profiles: args.profiles.clone(),
        origin: args.origin,
        timeout: args.timeout,
        cluster: args.cluster.clone(),
        ..Setting::default()
    };
    let mut runner = setting.runner(false)?;
    args.trace.as_deref().map(Journal::check).transpose()?;
    let out = args.out.as_deref().map(|out| scenario::open(out, &runner.options.profiles)).transpose()?;
    runner.options.trace.clone_from(&args.trace);
    let mut rehearsal = Rehearsal::new(args.folder.clone(), args.changed.clone());
    let finished = tokio::select! {
        finished = Box::pin(args.rehearse(&runner, &setting, out, &mut rehearsal)) => Some(finished),
        () = interrupted => None,
    };
    let stopped = runner.stop().await.err();
    match finished {
        None => return Ok(Exit::Interrupted),
        Some(Ok(())) => {}
        Some(Err(Problem::Missing(missing))) => rehearsal.lacks(missing),
        Some(Err(problem)) => {
            let error = Error::from(problem);
            rehearsal.answer = if error.exit() == Exit::Usage { Answer::BadInput } else { Answer::Unknown };
            rehearsal.obstacles.push(Remark::new(error.to_string()));
        }
    }
    let form = args.offer_form(&mut rehearsal).err();
    terminal::say(render::terminal(&rehearsal));
    let reports = [(&args.json, render::json as fn(&Rehearsal) -> String), (&args.markdown, render::markdown)];
    let unwritten = reports
        .into_iter()
        .filter_map(|(path, render)| output::report(path.as_ref()?, &render(&rehearsal), Access::Shared).err());
    let failures = unwritten.chain(form).chain(stopped).inspect(|error| terminal::error(error));
    Ok(failures.map(|error| error.exit()).fold(rehearsal.answer.exit(), Exit::max))
}

impl Args {
    async fn rehearse(
        &self,
        runner: &Runner,
        setting: &Setting,
        out: Option<output::Folder>,
        rehearsal: &mut Rehearsal,
    ) -> Result<(), Problem> {
        let bar = terminal::progress(5);
        let announce = |what: &str| match bar.is_hidden() {
            true => terminal::remark(what),
            false => bar.set_message(what.to_owned()),
        };
        let (question, copies) = self.question(runner, rehearsal).await?;
        let progress = |phase: Phase| {
            bar.inc(u64::from(matches!(phase, Phase::OldPlan | Phase::NewApply | Phase::NewPlan | Phase::WayBack)));
            announce(&phase.to_string());
        };
        announce("start a cluster");
        let conducted = rehearse::conduct(&question, runner, &progress, rehearsal).await;
        bar.finish_and_clear();
        conducted?;
        rehearsal.bisect = scenario::bisect_commands(&question, rehearsal, self.out.as_deref(), &setting.flags());
        if let Some(Err(error)) = out.map(|mut out| scenario::write(&question, rehearsal, &copies, &mut out)) {
            rehearsal.bisect.clear();
            rehearsal.notes.push(Remark::new(format!("No scenario was written. {error}")));
        }
        Ok(())
    }

    /// Reads the folders and the flags, so that every mistake in them shows before a cluster starts. The copies are
    /// those of the old and the new folder.
    async fn question(&self, runner: &Runner, rehearsal: &mut Rehearsal) -> Result<(Question, Vec<SafeCopy>), Problem> {
        let named @ [from, to] =
            [Named { flag: "--from", values: &self.from }, Named { flag: "--to", values: &self.to }];
        let old_engine = match from.engine(runner).await? {
            Some(engine) => engine,
            None => choices::engine(&self.engine, runner).await?,
        };
        let new_engine = to.engine(runner).await?.unwrap_or(old_engine.clone());
        let old_inputs = Arc::new(self.inputs()?);
        let changed = |folder: &PathBuf| {
            Arc::new(Inputs { folder: folder.clone(), keeps_imports: true, ..Inputs::clone(&old_inputs) })
        };
        let new_inputs = self.changed.as_ref().map_or(old_inputs.clone(), changed);

        let profiles = &runner.options.profiles;
        let pinned: Vec<_> = profiles.all().map(|profile| profile.runnable(profile.pinned.clone())).collect();
        let mut copies = Vec::new();
        for (inputs, engine) in [(&old_inputs, &old_engine), (&new_inputs, &new_engine)] {
            copies.push(runner.copier.copy(inputs, &pinned, &runner.binaries.engine(engine).await?, true).await?);
        }
        if let Some((name, _)) =
            self.variables.iter().find(|(name, _)| !copies.iter().any(|it| it.variables.contains(name)))
        {
            return Err(Error::Usage(format!("--var {name}: {} has no such variable", self.folder.display())).into());
        }
        let sources: std::collections::BTreeSet<&String> = copies.iter().flat_map(|copy| &copy.providers).collect();
        let used: Vec<Arc<Profile>> = sources.into_iter().map(|source| profiles.get(source)).collect::<Result<_>>()?;
        if used.iter().all(|profile| profile.helper) {
            let known = profiles.all().filter(|profile| !profile.helper).map(|profile| profile.source.as_str());
            let (folder, known) = (self.folder.display(), Vec::from_iter(known).join(", "));
            return Err(Error::Usage(format!("{folder} uses none of {known}; --profile FILE adds a provider")).into());
        }

        let pairs = sides::providers(named, &used, &self.folder, &new_engine, runner).await?;
        describe(&pairs, [&old_engine, &new_engine], rehearsal);
        let same_engine = old_engine.to_string() == new_engine.to_string();
        if same_engine && self.changed.is_none() && pairs.iter().all(|pair| pair.old.build == pair.new.build) {
            let advice = "name what you use now with --from, and what you want to use with --to";
            return Err(Error::Usage(format!("the old and the new programs are the same; {advice}")).into());
        }
        let (olds, news) = pairs.into_iter().map(|pair| (pair.old, pair.new)).unzip();
        let question = Question {
            old: Side { engine: old_engine, providers: olds, inputs: old_inputs },
            new: Side { engine: new_engine, providers: news, inputs: new_inputs },
            kubernetes: self.kubernetes.clone(),
            crds: self.crds.iter().map(|path| Crd::read(path)).collect::<Result<Vec<_>>>()?.concat(),
        };
        Ok((question, copies))
    }

    fn inputs(&self) -> Result<Inputs> {
        let mut stand_ins = self.state.as_deref().map(StandIns::of_state).transpose()?.unwrap_or_default();
        let (mut variables, mut given) = (IndexMap::new(), IndexMap::new());
        for (address, value) in self.stand_ins.as_deref().map(StandIns::read_file).transpose()?.unwrap_or_default() {
            match address.strip_prefix("var.") {
                Some(name) => variables.insert(name.to_owned(), value),
                None => given.insert(address, value),
            };
        }
        stand_ins.extend(&given);
        variables.extend(self.variables.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
        let (folder, var_files) = (self.folder.clone(), self.var_files.clone());
        Ok(Inputs { folder, variables, var_files, stand_ins, keeps_imports: false })
    }

    /// Gives the user the file to fill in, if inputs are missing: in `--out`, or else in the answer.
    fn offer_form(&self, rehearsal: &mut Rehearsal) -> Result<()> {
        if rehearsal.missing.is_empty() {
            return Ok(());
        }
        let form = Missing(rehearsal.missing.clone()).file();
        // A file that is there may hold the user's own values.
        let remark =
            match self.out.as_ref().map(|out| out.join(TO_FILL_IN)).filter(|path| path.symlink_metadata().is_err()) {
                Some(path) => {
                    output::create(&path, &form, Access::Private)?;
                    Remark::new(format!("Fill in {0}, and add --stand-ins {0}", printable(&path.display().to_string())))
                }
                None => {
                    Remark { details: vec![form], ..Remark::new("Fill this in, and name the file with --stand-ins:") }
                }
            };
        rehearsal.obstacles.push(remark);
        Ok(())
    }
}

fn describe(pairs: &[Pair], engines: [&EngineChoice; 2], rehearsal: &mut Rehearsal) {
    for Pair { old, new, is_assumed } in
        pairs.iter().filter(|it| !it.new.profile.helper || it.old.build != it.new.build)
    {
        let program = new.profile.source.clone();
        let assumed = format!(
            "{program} ran as {0}, since no lock file names a release. --from {program}@VERSION does.",
            old.build
        );
        rehearsal.notes.extend(is_assumed.then(|| Remark::new(assumed)));
        rehearsal.programs.push(Move { program, from: old.build.to_string(), to: new.build.to_string() });
    }
    let [from, to] = engines.map(ToString::to_string);
    rehearsal.programs.push(Move { program: Move::ENGINE.into(), from, to });
}
