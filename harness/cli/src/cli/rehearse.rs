//! `tfconform rehearse`.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc, time::Duration};

use indexmap::IndexMap;
use tfconform_base::{
    Error, Exit, Result,
    output::{self, Access},
    terminal::{self, printable},
    version::{self, Range},
};
use tfconform_format::{
    module::{CopyError, Inputs, Locked, Missing, Rehearsing, StandIns, Survey, selected_workspace},
    provider::Profile,
    scenario::{Crd, EngineName},
    yaml,
};
use tfconform_judge::{
    judge::rehearsal::{Answer, Move, Rehearsal, Remark},
    record::FORMAT,
};
use tfconform_runtime::{
    cluster,
    execute::Journal,
    interrupt,
    runner::Runner,
    session::{Build, EngineChoice, Origin},
};

use super::{
    choices,
    setting::{self, Setting},
    sides::{Chooser, Declared, Named},
};
use crate::{
    rehearse::{self, Pair, Question, known_bugs, newest, render, scenario},
    suite::Suite,
};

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
    /// What you want to use, in the same forms; repeatable [default: the pinned releases, if they are newer]
    #[arg(long, value_name = "X")]
    to: Vec<String>,
    /// The configuration as it will be after the upgrade
    #[arg(long, value_name = "DIR")]
    changed: Option<PathBuf>,
    /// The folder at this git revision is the old side, and the working tree is the new one
    #[arg(long, value_name = "REV", conflicts_with = "changed")]
    base: Option<String>,
    /// Also name the newest release for which the answer is "Safe"
    #[arg(long)]
    newest_safe: bool,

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
    /// Objects that your cluster already has, as `kubectl get -o yaml` prints them; repeatable
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    objects: Vec<PathBuf>,
    /// The value of terraform.workspace [default: the selected workspace]
    #[arg(long, value_name = "NAME", env = "TF_WORKSPACE", hide_env = true, help_heading = "Inputs")]
    workspace: Option<String>,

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

    /// The engine, where --from names none: tofu, terraform, terraform@1.9.8, or a path [default: the lock file's, or tofu]
    #[arg(long, value_name = "E", help_heading = "What to run on")]
    engine: Option<String>,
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

pub async fn run(args: Args) -> Result<Exit> {
    args.cluster.kind().for_rehearsal()?;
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
    let mut rehearsal = Rehearsal {
        format: FORMAT,
        folder: args.folder.clone(),
        changed: args.changed.clone(),
        base: args.base.clone(),
        workspace: args
            .workspace
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| selected_workspace(&args.folder)),
        ..Rehearsal::default()
    };

    let (bar, mut phases) = (terminal::progress(0), runner.phase.subscribe());
    let announce = |what: &str| match bar.is_hidden() {
        true => terminal::remark(what),
        false => bar.set_message(what.to_owned()),
    };
    let announcing = async {
        while phases.changed().await.is_ok() {
            phases.borrow().inspect(|phase| announce(&phase.to_string()));
        }
    };
    let finished = tokio::select! {
        finished = Box::pin(args.rehearse(&runner, &setting, out, &announce, &mut rehearsal)) => Some(finished),
        () = announcing => None,
        () = interrupted => None,
    };
    bar.finish_and_clear();
    match finished {
        None => return Ok(Exit::Interrupted),
        Some(Ok(())) => {}
        Some(Err(CopyError::Missing(missing))) => rehearsal.lacks(missing),
        Some(Err(problem)) => {
            let error = Error::from(problem);
            rehearsal.answer = if error.exit() == Exit::Usage { Answer::BadInput } else { Answer::Unknown };
            rehearsal.obstacles.push(Remark::new(error.to_string()));
        }
    }
    let form = args.offer_form(&mut rehearsal).err();
    if let Some(base) = &args.base
        && let Ok(checkout) = runner.copier.checkout(&args.folder, base).await
    {
        rehearsal.rename_folder(&checkout.files, &format!("{base}:"));
    }
    terminal::say(render::terminal(&rehearsal));
    let reports = [(&args.json, render::json as fn(&Rehearsal) -> String), (&args.markdown, render::markdown)];
    let unwritten = reports
        .into_iter()
        .filter_map(|(path, render)| output::report(path.as_ref()?, &render(&rehearsal), Access::Shared).err());
    let failures = unwritten.chain(form).inspect(|error| terminal::error(error));
    Ok(failures.map(|error| error.exit()).max().unwrap_or(rehearsal.answer.exit()))
}

impl Args {
    async fn rehearse(
        &self,
        runner: &Runner,
        setting: &Setting,
        out: Option<output::Folder>,
        announce: &dyn Fn(&str),
        rehearsal: &mut Rehearsal,
    ) -> Result<(), CopyError> {
        let (mut question, surveys) = self.question(runner, rehearsal).await?;
        announce("start a cluster");
        let (found, asked) =
            (rehearse::conduct_until_it_fits(&mut question, &surveys.old, runner).await?, rehearsal.clone());
        let Rehearsal { format, folder, changed, base, workspace, programs, notes, .. } = asked;
        let notes = [notes, found.notes.clone()].concat();
        *rehearsal = Rehearsal { format, folder, changed, base, workspace, programs, notes, ..found };

        rehearsal.bisect = scenario::bisect_commands(&question, rehearsal, self.out.as_deref(), &setting.flags());
        if let Some(Err(error)) =
            out.map(|mut out| scenario::write(&question, rehearsal, [&surveys.old, &surveys.new], &mut out))
        {
            rehearsal.bisect.clear();
            rehearsal.notes.push(Remark::new(format!("No scenario was written. {error}")));
        }
        if matches!(rehearsal.answer, Answer::BadInput | Answer::Unknown) {
            return Ok(());
        }
        if let Some(Ok(kubernetes)) = rehearsal.kubernetes.as_deref().map(version::release) {
            let suite = Suite::built_in(&runner.scratch)?.select(&[], &[])?;
            rehearsal.known_bugs = known_bugs::of_move(&question, rehearsal, &surveys.new, &suite, &kubernetes);
        }
        if self.newest_safe {
            match newest::find(&question, rehearsal.answer, &surveys.new, runner, announce).await {
                Ok(found) => rehearsal.newest_safe = found,
                Err(error) => {
                    rehearsal.notes.push(Remark::new(format!("The newest safe release is not known: {error}")))
                }
            }
        }
        Ok(())
    }

    /// Reads the folders and the flags, so that every mistake in them shows before a cluster starts.
    async fn question(
        &self,
        runner: &Runner,
        rehearsal: &mut Rehearsal,
    ) -> Result<(Question, Pair<Survey>), CopyError> {
        let named =
            Pair { old: Named { flag: "--from", values: &self.from }, new: Named { flag: "--to", values: &self.to } };
        let (inputs, profiles) = (self.inputs()?, &runner.options.profiles);
        let mut folders = Pair { old: self.folder.clone(), new: self.changed.clone().unwrap_or(self.folder.clone()) };
        let mut base = None;
        if let Some(revision) = &self.base {
            let checkout = runner.copier.checkout(&self.folder, revision).await?;
            (folders.old, base) = (checkout.folder(&self.folder)?, Some(checkout.commit));
        }
        let locks = Pair { old: Locked::read(&folders.old)?, new: Locked::read(&folders.new)? };

        let old_named = match (named.old.engine(runner).await?, &self.engine) {
            (None, Some(text)) => Some(choices::engine(text, runner).await?),
            (engine, _) => engine,
        };
        let new_named = named.new.engine(runner).await?.or(old_named.clone());
        let of_lock =
            |locked: &Locked| EngineChoice::pinned(locked.engine.or(locks.old.engine).unwrap_or(EngineName::Tofu));
        let mut engines = Pair {
            old: old_named.clone().unwrap_or(of_lock(&locks.old)),
            new: new_named.clone().unwrap_or(of_lock(if base.is_some() { &locks.new } else { &locks.old })),
        };

        let pinned: Vec<_> = profiles.all().map(|profile| profile.runnable(profile.pinned.clone())).collect();
        let (place, workspace) = (self.folder.clone(), rehearsal.workspace.clone());
        let rehearsing = Some(Rehearsing { place, workspace, ..Rehearsing::default() });
        let copy = async |folder: &PathBuf, revision: Option<String>, engine: &EngineChoice| {
            let inputs = Inputs { folder: folder.clone(), revision, rehearsing: rehearsing.clone(), ..inputs.clone() };
            runner.copier.copy(&inputs, &pinned, &runner.binaries.engine(engine).await?, "".as_ref()).await
        };
        let copies =
            [copy(&self.folder, self.base.clone(), &engines.old).await?, copy(&folders.new, None, &engines.new).await?];
        if let Some((name, _)) =
            self.variables.iter().find(|(name, _)| !copies.iter().any(|it| it.variables.contains(name)))
        {
            return Err(Error::Usage(format!("--var {name}: {} has no such variable", self.folder.display())).into());
        }
        let sources: BTreeSet<&String> = copies.iter().flat_map(|copy| &copy.providers).collect();
        let used: Vec<Arc<Profile>> = sources.into_iter().map(|source| profiles.get(source)).collect::<Result<_>>()?;
        if used.iter().all(|profile| profile.helper) {
            let known = profiles.all().filter(|profile| !profile.helper).map(|profile| profile.source.as_str());
            let (folder, known) = (self.folder.display(), Vec::from_iter(known).join(", "));
            return Err(Error::Usage(format!("{folder} uses none of {known}; --profile FILE adds a provider")).into());
        }

        let [old, new] = copies.map(|copy| copy.survey);
        let declared = Pair {
            old: Declared { folder: folders.old, locked: locks.old, survey: &old },
            new: Declared { folder: folders.new, locked: locks.new, survey: &new },
        };
        let of_new = base.is_some().then_some(&declared.new);
        if old_named.is_none() {
            engines.old = declared.old.engine(runner).await?.unwrap_or(engines.old);
        }
        if new_named.is_none() {
            engines.new = of_new.unwrap_or(&declared.old).engine(runner).await?.unwrap_or(engines.old.clone());
        }
        let chooser = Chooser { named, old: &declared.old, new: of_new, engine: &engines.new, runner };
        let (providers, notes) = chooser.providers(&used).await?;
        self.objects.iter().try_for_each(|file| yaml::objects(file).map(drop))?;
        let question = Question {
            inputs,
            changed: self.changed.clone(),
            base,
            workspace: rehearsal.workspace.clone(),
            engines,
            providers,
            kubernetes: self.kubernetes.clone(),
            crds: self.crds.iter().map(|path| Crd::read(path)).collect::<Result<Vec<_>>>()?.concat(),
            objects: self.objects.clone(),
        };
        (rehearsal.programs, rehearsal.notes) = (moves(&question), notes.into_iter().map(Remark::new).collect());
        if !question.changes_folder() && !rehearsal.programs.iter().any(Move::is_change) {
            let advice = "name what you use now with --from, and what you want to use with --to";
            return Err(Error::Usage(format!("the old and the new programs are the same; {advice}")).into());
        }
        Ok((question, Pair { old, new }))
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
        Ok(Inputs { folder, variables, var_files, stand_ins, ..Inputs::default() })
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

fn moves(question: &Question) -> Vec<Move> {
    let providers = question.providers.iter().filter(|pair| !pair.new.profile.helper || pair.moves()).map(|pair| {
        // The stand-in for a provider is a file in the cache.
        let name = |build: &Build| {
            if pair.moves() || pair.new.is_release() || pair.new.profile.modules.stand_in.is_none() {
                build.to_string()
            } else {
                "(stand-in)".into()
            }
        };
        Move { program: pair.new.profile.source.clone(), from: name(&pair.old.build), to: name(&pair.new.build) }
    });
    let Pair { old, new } = &question.engines;
    providers.chain([Move { program: Move::ENGINE.into(), from: old.to_string(), to: new.to_string() }]).collect()
}
