//! What the values of `rehearse --from` and `--to` mean.

use std::{path::Path, sync::Arc};

use tfconform_base::error::{Error, Result};
use tfconform_format::{
    module::{Locked, bare_source},
    provider::Profile,
    scenario::{DEFAULT_PROVIDER, EngineName},
};
use tfconform_runtime::{
    runner::Runner,
    session::{EngineChoice, ProviderChoice},
};

use super::choices::{self, ProviderContext};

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
    /// The same error, about this flag.
    fn own(self, error: Error) -> Error {
        match error {
            Error::Usage(text) => Error::Usage(text.replace("--provider", self.flag).replace("--engine", self.flag)),
            other => other,
        }
    }

    pub async fn engine(self, runner: &Runner) -> Result<Option<EngineChoice>> {
        match Vec::from_iter(self.values.iter().filter(|text| is_engine(text)))[..] {
            [] => Ok(None),
            [only] => choices::engine(only, runner).await.map(Some).map_err(|error| self.own(error)),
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
        let (flag, profiles) = (self.flag, &runner.options.profiles);
        let context = ProviderContext { profiles, scenarios: &[], path_version: None, engine };
        let implied = match Vec::from_iter(used.iter().filter(|profile| !profile.helper))[..] {
            [only] => &only.source,
            _ => DEFAULT_PROVIDER,
        };
        let mut named: Vec<ProviderChoice> = Vec::new();
        for text in self.values.iter().filter(|text| !is_engine(text)) {
            let is_bare = !text.contains(['@', '/']) && !Path::new(text).is_file();
            let whole = if is_bare { format!("{implied}@{text}") } else { text.clone() };
            let mut found = choices::providers(&whole, &context, runner).await.map_err(|error| self.own(error))?;
            let choice = found.pop().expect("at least one");
            let source = &choice.profile.source;
            if !used.iter().any(|profile| profile.is(source)) {
                let sources = Vec::from_iter(used.iter().map(|profile| profile.source.as_str())).join(", ");
                return Err(Error::Usage(format!("{flag} {text}: the folder does not use {source}, but {sources}")));
            }
            if named.iter().any(|earlier| earlier.profile.is(source)) {
                return Err(Error::Usage(format!(
                    "{flag} names {source} twice; write SOURCE@VERSION for each provider"
                )));
            }
            runner
                .binaries
                .provider(&choice, engine)
                .await
                .map_err(|error| prefixed(&format!("{flag} {text}"), error))?;
            named.push(choice);
        }
        Ok(named)
    }
}

fn prefixed(what: &str, error: Error) -> Error {
    match error {
        Error::Usage(cause) => Error::Usage(format!("{what}: {cause}")),
        other => other,
    }
}

/// One provider's old and new release.
pub struct Pair {
    pub old: ProviderChoice,
    pub new: ProviderChoice,
    /// Whether neither a flag nor the lock file names a release.
    pub is_assumed: bool,
}

/// A pair for each provider in `used`. Those that move come first, and the helpers last.
pub async fn providers(
    [from, to]: [Named<'_>; 2],
    used: &[Arc<Profile>],
    folder: &Path,
    engine: &EngineChoice,
    runner: &Runner,
) -> Result<Vec<Pair>> {
    let (olds, news) = (from.providers(used, engine, runner).await?, to.providers(used, engine, runner).await?);
    let (locked, mut pairs) = (Locked::read(folder)?, Vec::new());
    for profile in used {
        let find = |named: &[ProviderChoice]| named.iter().find(|choice| choice.profile.is(&profile.source)).cloned();
        let (mut old, new) = (find(&olds), find(&news));
        let pinned = ProviderChoice::release(profile.clone(), profile.pinned.clone());
        let in_lock = locked.releases.get(&bare_source(&profile.source));
        // A helper's release has no bearing on the cluster, unless the user asks about it.
        if let (None, Some((version, place))) = (&old, in_lock.filter(|_| !profile.helper || new.is_some())) {
            let choice = ProviderChoice::release(profile.clone(), version.clone());
            runner.binaries.provider(&choice, engine).await.map_err(|error| prefixed(&place.to_string(), error))?;
            old = Some(choice);
        }
        let is_assumed = old.is_none() && !profile.helper;
        let (old, new) = match (old, new) {
            (Some(old), Some(new)) => (old, new),
            (Some(old), None) if to.values.is_empty() => (old, pinned),
            (Some(old), None) => (old.clone(), old),
            (None, None) => (pinned.clone(), pinned),
            (None, Some(_)) => {
                return Err(Error::Usage(format!(
                    "no lock file in {} says which release of {1} you use now; add --from {1}@VERSION",
                    folder.display(),
                    profile.source
                )));
            }
        };
        pairs.push(Pair { old, new, is_assumed });
    }
    pairs.sort_by_key(|Pair { old, new, .. }| (new.profile.helper, old.build == new.build));
    Ok(pairs)
}
