//! What the steps that run an engine command share: the files, the command's company, and the blame for its errors.

use std::{sync::atomic::Ordering, time::Duration};

use crate::{
    check::{
        Finding,
        blame::{self, Allowed, Blame},
    },
    engine::{Command, Reply},
    error::Error,
    provider::Rendering,
    runner::{
        run::{Flow, Run, Stop},
        world::defines_kinds,
    },
    scenario::{Check, Configuration, Plan},
};

/// A step's `error`, `may_error` and `may_fail`.
#[derive(Default)]
pub struct Allowance<'a> {
    pub error: Option<&'a str>,
    pub may_error: Option<&'a str>,
    pub may_fail: bool,
}

impl Run<'_> {
    pub fn rendering(&self) -> Rendering<'_> {
        let (scenario, profile) = (self.world.scenario, &self.cell.provider.profile);
        Rendering { scenario, profile, scopes: &self.world.scopes, namespace: &self.world.lease.namespace }
    }

    /// Puts a configuration, and the import blocks that wait, before the engine.
    pub fn stage_files(&mut self, configuration: &Configuration) -> Flow {
        let files = self.rendering().files(configuration, &self.imports, &self.driver.provider.choice.counts_as())?;
        // The provider's settings may refer to anything in the configuration.
        if self.driver.write(files)? && self.world.scenario.provider_config.is_some() {
            self.driver.restart_provider();
        }
        Ok(())
    }

    pub async fn command(&mut self, command: Command<'_>) -> Flow<Reply> {
        Ok(self.command_beside(command, None).await?.0)
    }

    /// Also says whether the `meanwhile` steps of `options` ran.
    pub async fn command_beside(&mut self, command: Command<'_>, options: Option<&Plan>) -> Flow<(Reply, bool)> {
        if self.world.kinds_changed.swap(false, Ordering::Relaxed) {
            self.driver.restart_provider();
        }
        self.engine_has_run = true;
        if command.writes_state() {
            self.state_writer = Some(self.driver.provider.choice.counts_as());
        }
        let (world, since) = (&self.world, self.world.recorder.log().borrow().exchanges.len());
        let (reply, fired) = {
            let mut running = Box::pin(self.driver.run(command));
            let (mut early, mut fired) = (None, false);
            if let Some(options) = options.filter(|options| !options.meanwhile.is_empty()) {
                tokio::select! {
                    reply = &mut running => early = Some(reply?),
                    () = world.meanwhile_is_due(options, since) => fired = true,
                }
                for step in options.meanwhile.iter().filter(|_| fired) {
                    world.cluster_step(step).await?;
                }
            }
            let reply = match early {
                Some(reply) => reply,
                None => tokio::select! {
                    reply = running => reply?,
                    reason = world.deletion_is_stuck(since) => return Err(Stop::Unsupported(reason?)),
                },
            };
            (reply, fired)
        };
        if world.recorder.log().borrow().exchanges[since..]
            .iter()
            .any(|write| write.wrote() && defines_kinds(&write.location))
        {
            self.driver.restart_provider();
        }
        world.recorder.health()?;
        Ok((reply, fired))
    }

    /// Puts what the provider has sent, and then what the engine said, into the transcript.
    pub fn tell(&mut self, reply: &Reply) {
        let log = self.world.recorder.log().borrow();
        self.transcript.traffic(&log.exchanges[self.told..]);
        self.told = log.exchanges.len();
        self.transcript.diagnostics(reply);
    }

    /// Stops the run if the reply holds an error that is not allowed, which then fails `check`. Otherwise says
    /// whether it holds one.
    pub async fn settle(&mut self, reply: &Reply, allowance: Allowance<'_>, check: Check) -> Flow<bool> {
        if !reply.failed() {
            return Ok(false);
        }
        let text = allowance.error.or(allowance.may_error).map(|text| self.world.fill(text));
        let allowed = text
            .as_deref()
            .map_or(if allowance.may_fail { Allowed::Anything } else { Allowed::Nothing }, Allowed::Text);
        match blame::of(reply, allowed) {
            Blame::Excused if allowance.may_error.is_some() => Err(Stop::Accepted),
            Blame::Excused => Ok(true),
            Blame::NotTheProviders(cause) => Err(Error::Environment(cause).into()),
            Blame::Lacking(reason) if self.driver.provider.choice.is_release() => Err(Stop::Unsupported(reason)),
            Blame::Lacking(_) | Blame::Provider => {
                // It may have given up on a deletion before our patience ran out.
                let stuck = self.world.stuck_deletion(self.step_began_at, Duration::from_secs(1)).await?;
                Err(match stuck.filter(|_| reply.crash.is_none()) {
                    Some(reason) => Stop::Unsupported(reason),
                    None => Stop::Failed(check, reply.failures().into_iter().map(Finding::quoting).collect()),
                })
            }
        }
    }

    /// The `expectation` findings about a step's own reply: an error or a warning that did not come, or a fault that
    /// nothing met.
    pub fn unmet(&mut self, reply: &Reply, error: Option<&str>, warning: Option<&str>) -> Vec<Finding> {
        let no_error = error
            .filter(|_| !reply.failed())
            .map(|text| format!("expected the error \"{text}\", but the step succeeded"));
        let no_warning = warning.filter(|text| !blame::mentions(&reply.warnings, &self.world.fill(text)));
        let texts = [
            no_error,
            no_warning.map(|text| format!("expected the warning \"{text}\", but there was none such")),
            self.disarm(),
        ];
        texts.into_iter().flatten().map(|text| Finding::new(text, [])).collect()
    }
}
