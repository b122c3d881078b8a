//! What a run needs for a module: its safe copy, its other providers, and the namespaces that it takes for granted.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use parking_lot::Mutex;
use tfconform_base::{Error, Result};
use tfconform_format::{
    module::{Inputs, Runnable, SafeCopy, assumed_namespaces},
    object::Location,
    program::{Configuration, Source},
    provider::{Profile, Rendering},
};
use tfconform_judge::{engine::Plan, trace::Obstacle};

use super::{context::Context, execution::StepResult};
use crate::session::{Memo, ProviderChoice, Session};

/// A safe copy, ready to be written.
pub struct Prepared {
    pub copy: SafeCopy,
    /// Its configuration, by path. The checks read these.
    pub sources: BTreeMap<String, Arc<Source>>,
}

#[derive(Default)]
pub struct Modules {
    /// The releases of the other providers that are to be at work. The last entry for a provider counts.
    pub releases: Vec<ProviderChoice>,
    /// The namespaces that were made because a plan needed them.
    pub namespaces: BTreeSet<String>,
    /// By the inputs, the engine and the providers' releases.
    prepared: Memo<Result<Arc<Prepared>, Arc<tfconform_format::module::CopyError>>>,
    /// Every copy that was made, the newest last.
    copies: Mutex<Vec<Arc<Prepared>>>,
}

impl Modules {
    pub fn new(releases: Vec<ProviderChoice>) -> Self {
        Self { releases, ..Self::default() }
    }

    pub fn copies(&self) -> Vec<Arc<Prepared>> {
        self.copies.lock().clone()
    }

    /// The release of a provider that is at work, or that would be.
    fn release(&self, profile: &Arc<Profile>, session: &Session<'_>) -> ProviderChoice {
        let main = session.providers().next().map(|binary| &binary.choice);
        let named = main.into_iter().chain(self.releases.iter().rev()).find(|it| it.profile.is(&profile.source));
        named.cloned().unwrap_or_else(|| ProviderChoice::release(profile.clone(), profile.pinned.clone()))
    }

    /// `None` if the configuration has no module.
    pub async fn prepare(
        &self,
        context: &Context<'_>,
        session: &Session<'_>,
        configuration: &Configuration,
    ) -> Result<Option<Arc<Prepared>>> {
        let Some(inputs) = &configuration.module else { return Ok(None) };
        let (copier, rendering) =
            (context.job.copier, Rendering { attached: session.attached.is_some(), ..context.rendering() });
        let kubeconfig = session.workspace.kubeconfig();
        let runnable = |profile: &Arc<Profile>| {
            let version = self.release(profile, session).counts_as();
            let config = rendering.module_provider_body(profile, &version, &kubeconfig);
            Runnable { config, ..profile.runnable(version) }
        };
        let providers: Vec<Runnable> = copier.profiles.all().map(runnable).collect();
        let settings: Vec<_> = providers.iter().map(|provider| (&provider.version, &provider.config)).collect();
        let key = format!("{:p} {} {settings:?}", Arc::as_ptr(inputs), session.engine.binary.display());
        let make = async {
            let variables = inputs.variables.iter().map(|(name, value)| (name.clone(), rendering.value(value)));
            let inputs = Inputs { variables: variables.collect(), ..Inputs::clone(inputs) };
            let copy = copier.copy(&inputs, &providers, &session.engine, &kubeconfig);
            let prepared = Arc::new(Prepared::of(copy.await?));
            self.copies.lock().push(prepared.clone());
            Ok(prepared)
        };
        self.prepared.get(key, make).await.map(Some).map_err(|problem| Error::Usage(problem.to_string()))
    }

    /// Gives the session each provider that the configuration needs, in the release that is wanted. A provider stays
    /// once it is there, since the state may still name it.
    pub async fn load(
        &self,
        context: &Context<'_>,
        session: &mut Session<'_>,
        configuration: &Configuration,
    ) -> StepResult<Option<Arc<Prepared>>> {
        let (job, prepared) = (context.job, self.prepare(context, session, configuration).await?);
        let mut sources: Vec<String> = session.providers().map(|it| it.choice.profile.source.clone()).collect();
        sources.extend(prepared.iter().flat_map(|prepared| prepared.copy.providers.iter().cloned()));
        sources.extend(job.program.providers.iter().map(|(source, _)| source.clone()));
        for source in sources {
            let choice = self.release(&job.copier.profiles.get(&source)?, session);
            if !session.providers().any(|it| it.choice.profile.is(&source) && it.choice.build == choice.build) {
                session.use_provider(super::operations::fetch(context, &choice).await?)?;
            }
        }
        let is_alone = configuration.manifests.is_empty() && configuration.sources().next().is_none();
        let tested = &job.tested.choice.profile;
        let uses_tested = |made: &Arc<Prepared>| made.copy.providers.iter().any(|source| tested.is(source));
        if prepared.is_some() && is_alone && !self.copies().iter().any(uses_tested) {
            return Err(Obstacle::NoRelease(format!(
                "the module does not use {}; name its provider in `requires`, or with --provider",
                tested.source
            )));
        }
        Ok(prepared)
    }

    /// Makes the namespaces that a plan uses and does not create. The user's own cluster has them already.
    pub async fn make_namespaces(&mut self, context: &Context<'_>, plan: &Plan) -> Result<()> {
        let profiles = &context.job.copier.profiles;
        let planned = plan.changes().filter_map(|change| {
            let profile = profiles.all().find(|profile| profile.is(&change.provider_name))?;
            Some((change.resource_type.as_str(), &change.values.after, &profile.modules))
        });
        for name in assumed_namespaces(planned) {
            if context.api().get(&Location::namespace(&name)).await?.is_none() {
                context.job.lease.owner.make_namespace(&name).await?;
                self.namespaces.insert(name);
            }
        }
        Ok(())
    }
}

impl Prepared {
    fn of(copy: SafeCopy) -> Self {
        let source = |path: &String, text| (path.clone(), Source::file(path, text));
        Self { sources: copy.texts.iter().map(|(path, text)| source(path, text.clone())).collect(), copy }
    }
}
