//! The programs on each side of a rehearsal: those that `--from` and `--to` name, and else those of the folder.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use itertools::Itertools;
use tfconform_base::{
    Error, Result,
    version::{self, Range, Version},
};
use tfconform_format::{
    module::{Constraint, Locked, Survey, bare_source},
    provider::Profile,
    scenario::{DEFAULT_PROVIDER, EngineName},
};
use tfconform_runtime::{
    runner::Runner,
    session::{Build, Engine, EngineChoice, Origin, ProviderChoice},
};

use super::choices;
use crate::rehearse::Pair;

/// The values of `--from` or of `--to`.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub flag: &'a str,
    pub values: &'a [String],
}

fn is_engine(text: &str) -> bool {
    let file = Path::new(text).file_name().filter(|_| Path::new(text).is_file()).map(|name| name.to_string_lossy());
    match file {
        Some(name) => ["tofu", "terraform"].iter().any(|it| name.starts_with(it)) && !name.contains("provider"),
        None => serde_json::from_value::<EngineName>(text.split('@').next().into()).is_ok(),
    }
}

impl Named<'_> {
    pub async fn engine(self, runner: &Runner) -> Result<Option<EngineChoice>> {
        match Vec::from_iter(self.values.iter().filter(|text| is_engine(text)))[..] {
            [] => Ok(None),
            [only] => {
                choices::engine(only, runner).await.map(Some).map_err(|error| choices::about_flag(self.flag, error))
            }
            _ => Err(Error::Usage(format!("{} names two engines; name one", self.flag))),
        }
    }

    /// A bare version is a release of the one provider in `used`, or else of the default provider.
    async fn providers(
        self,
        used: &[Arc<Profile>],
        engine: &EngineChoice,
        runner: &Runner,
    ) -> Result<Vec<ProviderChoice>> {
        let flag = self.flag;
        let implied = match Vec::from_iter(used.iter().filter(|profile| !profile.helper))[..] {
            [only] => &only.source,
            _ => DEFAULT_PROVIDER,
        };
        let mut named: Vec<ProviderChoice> = Vec::new();
        for text in self.values.iter().filter(|text| !is_engine(text)) {
            let is_bare = !text.contains(['@', '/']) && !Path::new(text).is_file();
            let whole = if is_bare { format!("{implied}@{text}") } else { text.clone() };
            let mut found = choices::providers(&whole, DEFAULT_PROVIDER, engine, runner)
                .await
                .map_err(|error| choices::about_flag(flag, error))?;
            let choice = found.pop().expect("at least one");
            let source = &choice.profile.source;
            if !used.iter().any(|profile| profile.is(source)) {
                let sources = used.iter().map(|profile| profile.source.as_str()).join(", ");
                return Err(Error::Usage(format!("{flag} {text}: the folder does not use {source}, but {sources}")));
            }
            if named.iter().any(|earlier| earlier.profile.is(source)) {
                return Err(Error::Usage(format!(
                    "{flag} names {source} twice; write SOURCE@VERSION for each provider"
                )));
            }
            named.push(choice);
        }
        Ok(named)
    }
}

/// What one side's folder says about its programs.
pub struct Declared<'a> {
    pub folder: PathBuf,
    pub locked: Locked,
    pub survey: &'a Survey,
}

impl Declared<'_> {
    fn constraints<'s>(&'s self, program: &'s str) -> impl Iterator<Item = &'s Constraint> {
        self.survey.constraints.iter().filter(move |constraint| constraint.program == program)
    }

    /// The release of the lock file's engine that a version manager's file or `required_version` asks for.
    pub async fn engine(&self, runner: &Runner) -> Result<Option<EngineChoice>> {
        let Some(name) = self.locked.engine else { return Ok(None) };
        let (package, pinned) = Engine::package(name);
        let (folder, file) = (std::path::absolute(&self.folder).unwrap_or_default(), format!(".{package}-version"));
        let written = folder.ancestors().find_map(|folder| std::fs::read_to_string(folder.join(&file)).ok());
        let asked = written.and_then(|text| version::release(&text).ok());
        let fits = |release: &Version| {
            Engine::too_old(release).is_none() && self.constraints(Constraint::ENGINE).all(|it| it.allows(release))
        };
        if asked.is_none() && fits(&pinned) {
            return Ok(Some(EngineChoice::pinned(name)));
        }
        let mut all = runner.binaries.toolchain.releases(package, &Range::any()).await?;
        all.retain(|release| release.pre.is_empty() && fits(release));
        Ok(Some(EngineChoice::Release(name, nearest(all, asked.as_ref()).unwrap_or(pinned))))
    }

    /// The release in the lock file, or else the one that `init` would choose for the constraints. `true` says which.
    async fn provider(
        &self,
        profile: &Arc<Profile>,
        engine: &EngineChoice,
        runner: &Runner,
    ) -> Result<(ProviderChoice, bool)> {
        let source = bare_source(&profile.source);
        let fits = |release: &Version| self.constraints(&source).all(|constraint| constraint.allows(release));
        let locked = self.locked.releases.get(&source).map(|(release, _)| release.clone());
        let release = match locked.clone() {
            Some(release) => release,
            None if fits(&profile.pinned) || !is_fetchable(profile, runner) => profile.pinned.clone(),
            None => {
                let all = runner.binaries.releases(profile, &Range::any(), engine).await?;
                all.into_iter().rfind(fits).unwrap_or(profile.pinned.clone())
            }
        };
        Ok((ProviderChoice::release(profile.clone(), release), locked.is_some()))
    }
}

/// The first of `all`, which is sorted, that is not older than `wanted` and has its major version. Or else the newest.
fn nearest(mut all: Vec<Version>, wanted: Option<&Version>) -> Option<Version> {
    if let Some(wanted) = wanted.filter(|wanted| all.iter().any(|release| release.major == wanted.major)) {
        all.retain(|release| release.major == wanted.major);
        all.truncate(all.partition_point(|release| release < wanted) + 1);
    }
    all.pop()
}

fn is_fetchable(profile: &Profile, runner: &Runner) -> bool {
    profile.package.is_some() || runner.binaries.origin == Origin::Registry
}

/// Chooses the providers of both sides.
pub struct Chooser<'a> {
    pub named: Pair<Named<'a>>,
    pub old: &'a Declared<'a>,
    /// With `--base`, the working tree says what the new side has.
    pub new: Option<&'a Declared<'a>>,
    pub engine: &'a EngineChoice,
    pub runner: &'a Runner,
}

impl Chooser<'_> {
    /// A pair for each provider in `used`, and notes on what had to be assumed. Those that move come first, and the
    /// helpers last.
    pub async fn providers(&self, used: &[Arc<Profile>]) -> Result<(Vec<Pair<ProviderChoice>>, Vec<String>)> {
        let Self { named, engine, runner, .. } = *self;
        let (olds, news) =
            (named.old.providers(used, engine, runner).await?, named.new.providers(used, engine, runner).await?);
        let (mut pairs, mut notes) = (Vec::new(), Vec::new());
        for profile in used {
            let find =
                |named: &[ProviderChoice]| named.iter().find(|choice| choice.profile.is(&profile.source)).cloned();
            let (from, to, source) = (find(&olds), find(&news), &profile.source);
            let pinned = ProviderChoice::release(profile.clone(), profile.pinned.clone());
            let (declared, is_locked) = self.old.provider(profile, engine, runner).await?;
            let is_assumed = from.is_none() && !is_locked;
            if is_assumed && to.is_some() && self.old.constraints(&bare_source(source)).next().is_none() {
                let folder = self.old.folder.display();
                return Err(Error::Usage(format!(
                    "no lock file in {folder} says which release of {source} you use now; add --from {source}@VERSION"
                )));
            }
            let (is_named, old) = (from.is_some() || to.is_some(), from.unwrap_or(declared));
            let stays = !named.new.values.is_empty() || (profile.helper && !is_named) || !is_fetchable(profile, runner);
            let new = match (to, self.new) {
                (Some(to), _) => to,
                (None, Some(folder)) => folder.provider(profile, engine, runner).await?.0,
                // A release that is newer than ours is no reason to go back.
                (None, None) if stays || old.version().is_some_and(|old| *old > profile.pinned) => old.clone(),
                (None, None) => pinned.clone(),
            };
            let mut pair = Pair { old, new };
            if profile.helper && !pair.moves() && !is_named && pair.old.counts_as().major == profile.pinned.major {
                // Within a major version, its release has no bearing on the cluster.
                pair = Pair { old: pinned.clone(), new: pinned };
            } else if let Some(other) = self.fetch(&pair, is_named, &mut notes).await? {
                pair = Pair { old: other.clone(), new: other };
            } else if is_assumed && !profile.helper {
                let release = &pair.old.build;
                notes.push(format!(
                    "{source} ran as {release}, since no lock file names a release. --from {source}@VERSION does."
                ));
            }
            pairs.push(pair);
        }
        pairs.sort_by_key(|pair| (pair.new.profile.helper, !pair.moves(), !pair.new.is_release()));
        Ok((pairs, notes))
    }

    /// Fetches both sides. For a provider that stays and can't be fetched, it gives what runs in its place.
    async fn fetch(
        &self,
        pair: &Pair<ProviderChoice>,
        is_named: bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<ProviderChoice>> {
        let (binaries, profile) = (&self.runner.binaries, &pair.old.profile);
        for (flag, choice) in [(self.named.old, &pair.old), (self.named.new, &pair.new)] {
            let cause = match binaries.provider(choice, self.engine).await {
                Err(Error::Usage(cause)) => cause,
                fetched => {
                    fetched?;
                    continue;
                }
            };
            if pair.moves() || is_named {
                let is_typed = |text: &&String| text.ends_with(&choice.build.to_string());
                let typed = flag.values.iter().find(is_typed);
                let what = typed.map_or(choice.to_string(), |text| format!("{} {text}", flag.flag));
                let is_advised = binaries.origin == Origin::Registry || cause.contains("--origin");
                let advice = if is_advised { "" } else { ". --origin registry takes it from the provider's registry" };
                return Err(Error::Usage(format!("{what}: {cause}{advice}")));
            }
            let (other, build) = match &profile.modules.stand_in {
                Some(source) => {
                    let fork = self.runner.options.profiles.get(source)?;
                    let fork = ProviderChoice::release(fork.clone(), fork.pinned.clone());
                    (
                        fork.to_string(),
                        Build::Path { path: binaries.provider(&fork, self.engine).await?.path, version: None },
                    )
                }
                None => {
                    let all = binaries.releases(profile, &Range::any(), self.engine).await?;
                    let release = nearest(all, choice.version()).expect("at least one");
                    (release.to_string(), Build::Release(release))
                }
            };
            notes.push(format!("{other} ran in place of {choice}, which does not move and could not be fetched. --origin registry runs your own."));
            return Ok(Some(ProviderChoice { profile: profile.clone(), build }));
        }
        Ok(None)
    }
}
