//! Gives the run's session its files and commands, and notes what the providers sent during each.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use tfconform_base::{Error, Result, version::Version};
use tfconform_format::{
    hcl,
    program::{Configuration, PlanFlags},
    provider::{self, ImportBlock, Rendering},
};
use tfconform_judge::{
    engine::{Command, Plan},
    trace::{Obstacle, ProviderAtWork, StepTrace, Work},
};

use super::{
    annotations,
    context::Context,
    execution::StepResult,
    modules::{Modules, Prepared},
    waiting,
};
use crate::session::{Mode, ProviderBinary, ProviderChoice, Session, Whole};

pub struct Driver<'a, 's> {
    pub context: &'a Context<'a>,
    pub session: &'a mut Session<'s>,
    /// The import blocks that wait for an apply.
    pub imports: Vec<ImportBlock>,
    /// The release that last wrote the state.
    pub state_writer: Option<Version>,
    pub tested_has_run: bool,
    pub longest_command: Duration,
    pub modules: Modules,
}

impl<'a, 's> Driver<'a, 's> {
    pub fn new(context: &'a Context<'a>, session: &'a mut Session<'s>) -> Result<Self> {
        let (imports, state_writer, tested_has_run, longest_command) = Default::default();
        let modules = Modules::new(context.job.others.to_vec());
        let mut driver = Self { context, session, imports, state_writer, tested_has_run, longest_command, modules };
        driver.use_provider(context.job.tested.clone())?;
        Ok(driver)
    }

    pub fn use_provider(&mut self, binary: ProviderBinary) -> Result<()> {
        self.session.use_provider(binary)?;
        self.session.attached = self.context.job.attach.filter(|_| self.is_tested()).map(str::to_owned);
        Ok(())
    }

    /// The release of the scenario's provider that is at work.
    fn main_provider(&self) -> &ProviderBinary {
        self.session.providers().next().expect("the driver starts with one")
    }

    pub fn is_tested(&self) -> bool {
        self.main_provider().choice.build == self.context.job.tested.choice.build
    }

    pub fn providers(&self) -> Vec<ProviderAtWork> {
        let describe = |(index, ProviderBinary { choice, .. }): (usize, &ProviderBinary)| ProviderAtWork {
            label: choice.to_string(),
            source: choice.profile.source.clone(),
            local_name: choice.profile.local_name().to_owned(),
            is_tested: index == 0 && self.is_tested(),
            is_release: choice.is_release(),
            is_helper: choice.profile.helper,
        };
        self.session.providers().enumerate().map(describe).collect()
    }

    /// The files of a configuration, with these import blocks.
    pub async fn files(
        &self,
        configuration: &Configuration,
        imports: &[ImportBlock],
    ) -> Result<IndexMap<String, String>> {
        let rendering = Rendering { attached: self.session.attached.is_some(), ..self.context.rendering() };
        let choices = || self.session.providers().map(|binary| &binary.choice);
        let prepared = self.modules.prepare(self.context, self.session, configuration).await?;
        let mut files = match &prepared {
            None => rendering.files(configuration, imports, &self.main_provider().choice.counts_as())?,
            Some(prepared) => {
                let kubeconfig = self.session.workspace.kubeconfig();
                let body =
                    |it: &ProviderChoice| rendering.module_provider_body(&it.profile, &it.counts_as(), &kubeconfig);
                let providers: Vec<_> = choices().map(|choice| (&*choice.profile, body(choice))).collect();
                provider::beside_module(rendering, configuration, imports, &prepared.copy, &providers, &kubeconfig)?
            }
        };
        if prepared.is_none() && choices().count() > 1 {
            files.extend([provider::requirements(choices().skip(1).map(|choice| &*choice.profile))]);
        }
        files.extend(self.context.charts.as_ref().map(|server| server.variables()));
        for (path, text) in files.iter_mut().filter(|(path, text)| path.ends_with(".tf") && hcl::needs_shapes(text)) {
            let shapes = self.session.shapes().await.unwrap_or_default();
            *text = shapes.apply(text).map_err(|cause| Error::Usage(format!("{path} {cause}")))?;
        }
        for (path, source) in prepared.iter().flat_map(|prepared| &prepared.sources) {
            files.entry(path.clone()).or_insert_with(|| source.text.clone());
        }
        Ok(files)
    }

    /// Brings in the other providers that a configuration needs. Gives its module's safe copy, if it has one.
    pub async fn load(&mut self, configuration: &Configuration) -> StepResult<Option<Arc<Prepared>>> {
        Box::pin(self.modules.load(self.context, self.session, configuration)).await
    }

    /// Puts a configuration, and the import blocks that wait, before the engine.
    pub async fn stage(&mut self, configuration: &Configuration) -> StepResult {
        if let Some(prepared) = self.load(configuration).await? {
            self.session.workspace.hold_module(&prepared.copy.layout)?;
        }
        if let Some(server) = &self.context.charts {
            server.publish(configuration, |text| self.context.rendering().text(text))?;
            self.session.workspace.trust(&server.certificate)?;
        }
        let files = self.files(configuration, &self.imports).await?;
        Ok(self.session.workspace.write(files)?)
    }

    /// Adds the command's reply and requests to `work`. Gives what it printed, unless it failed.
    pub async fn run(&mut self, command: Command<'_>, work: &mut Work) -> StepResult<Option<String>> {
        self.run_patiently(command, work, Duration::ZERO).await
    }

    /// The same, for a command that has good reason to wait for `delay`.
    pub async fn run_patiently(
        &mut self,
        command: Command<'_>,
        work: &mut Work,
        delay: Duration,
    ) -> StepResult<Option<String>> {
        let (context, began) = (self.context, Instant::now());
        if context.caches_are_stale.swap(false, Ordering::Relaxed) {
            self.session.restart_providers();
        }
        self.tested_has_run |= self.is_tested() && !matches!(command, Command::Forget { .. } | Command::Show { .. });
        if command.writes_state() {
            self.state_writer = Some(self.main_provider().choice.counts_as());
        }
        let is_attached = self.session.attached.is_some();
        context.recorder.log().send_modify(|log| log.refused_credentials = false);
        let short = self.can_shorten_openapi().then(|| context.job.schemas.short_openapi.clone());
        context.recorder.log().send_modify(|log| (log.short_openapi, log.gave_whole_openapi) = (short, false));
        let reply = tokio::select! {
            reply = Box::pin(self.session.run(command)) => reply.map_err(Obstacle::from),
            // Time at a breakpoint would count as a wait for a controller.
            obstacle = waiting::until_stuck(context, delay), if !is_attached => Err(obstacle),
        };
        self.longest_command = self.longest_command.max(began.elapsed());

        let mut exchanges = Vec::new();
        context.recorder.log().send_modify(|log| exchanges = std::mem::take(&mut log.exchanges));
        let changes_kinds = exchanges.iter().any(|write| write.wrote() && write.location.defines_kinds());
        context.caches_are_stale.fetch_or(changes_kinds, Ordering::Relaxed);
        work.exchanges.extend(exchanges);
        if let Some(journal) = context.job.journal {
            let messages = context.job.schemas.messages(self.main_provider()).await;
            let files = &self.session.workspace.files;
            journal.command(command, reply.as_ref().ok(), files, &context.recorder, &messages)?;
        }

        let mut reply = reply?;
        annotations::annotate(&mut reply.errors, &self.session.workspace.files, context).await?;
        if !reply.failed() && context.recorder.log().borrow().gave_whole_openapi {
            let whole = Whole::OpenApi(context.job.lease.cluster().version.clone());
            context.job.schemas.note_survived(self.main_provider(), whole);
        }
        let printed = (!reply.failed()).then(|| std::mem::take(&mut reply.stdout));
        work.reply.extend(reply);
        context.recorder.health()?;
        Ok(printed)
    }

    /// A provider that cannot parse some part of the document must find that out, so it first gets all of it.
    fn can_shorten_openapi(&self) -> bool {
        let (job, provider) = (self.context.job, self.main_provider());
        self.session.options.mode != Mode::Fresh
            && self.session.attached.is_none()
            && self.session.providers().count() == 1
            && provider.choice.profile.reads_only_openapi_types
            && job.schemas.has_survived(provider, Whole::OpenApi(job.lease.cluster().version.clone()))
    }

    /// Notes in a step what the engine was last given, and what it has made of the state.
    pub fn note(&self, step: &mut StepTrace) -> Result<()> {
        step.files.clone_from(&self.session.workspace.files);
        step.state = self.session.workspace.state()?.attributes();
        Ok(())
    }

    /// Plans into the file at `path`. [`Self::show_plan`] reads it.
    pub async fn plan(&mut self, path: &str, PlanFlags { refresh, destroy }: PlanFlags, work: &mut Work) -> StepResult {
        self.run(Command::Plan { out: path, refresh, destroy }, work).await.map(drop)
    }

    /// Sets the plan of `work`, unless that has failed.
    pub async fn show_plan(&mut self, path: &str, work: &mut Work) -> StepResult {
        if !work.reply.failed() {
            let printed = self.run(Command::Show { plan: Some(path) }, work).await?;
            work.plan = printed.as_deref().map(tfconform_judge::engine::document::<Plan>).transpose()?;
        }
        Ok(())
    }
}
