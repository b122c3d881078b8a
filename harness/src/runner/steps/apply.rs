//! `plan` and `apply`, and the checks that follow them.

use super::engine::Allowance;
use crate::{
    check::{Finding, plans},
    engine::{self, Command, Reply},
    error::Error,
    object::ObjectRef,
    runner::run::{Applied, Flow, Run},
    scenario::{Action, Check, Configuration, Plan},
};

const SAVED: &str = "saved.tfplan";
const OWN: &str = "step.tfplan";

/// A plan in a file, and what it was made from.
pub struct SavedPlan {
    file: &'static str,
    plan: engine::Plan,
    configuration: Configuration,
    destroys: bool,
}

impl Run<'_> {
    pub async fn plan_step(&mut self, options: &Plan) -> Flow {
        let (reply, planned) = self.make_plan(options, SAVED).await?;
        self.tell(&reply);
        self.judge_step(options, &reply, planned.as_ref(), true).await?;
        self.saved = planned;
        Ok(())
    }

    pub async fn apply_step(&mut self, options: &Plan) -> Flow {
        let (mut reply, planned) = match self.saved.take() {
            Some(saved) if options.saved => (Reply::default(), Some(saved)),
            None if options.saved => {
                return Err(Error::Usage("there is no saved plan, because the `plan` step failed".into()).into());
            }
            _ => self.make_plan(options, OWN).await?,
        };
        let Some(planned) = planned else {
            self.tell(&reply);
            return self.judge_step(options, &reply, None, true).await.map(drop);
        };
        let removes = |address: &str| {
            planned
                .plan
                .changes()
                .any(|change| change.address == address && matches!(change.action(), Action::Delete | Action::Replace))
        };
        let doomed = self.objects_in_state(removes).await?;

        self.stage_files(&planned.configuration)?;
        let (applied, fired) = self.command_beside(Command::Apply { plan: planned.file }, Some(options)).await?;
        reply.extend(&applied);
        self.tell(&reply);
        let in_state = self.driver.workspace.addresses()?;
        self.imports.retain(|import| applied.failed() && !in_state.contains(&import.address));
        if self.judge_step(options, &reply, Some(&planned), fired).await? {
            return Ok(());
        }

        let survivors = self.survivors(doomed).await?;
        if planned.destroys {
            return self.judge(Check::Destroys, &options.skip_checks, survivors);
        }
        if !self.skips(Check::Live, &options.skip_checks) {
            let findings = [self.live_findings(&planned.configuration).await?, survivors].concat();
            self.judge(Check::Live, &options.skip_checks, findings)?;
        }
        self.note_applied(&planned.configuration).await?;
        if self.skips(Check::Converges, &options.skip_checks) {
            Ok(())
        } else {
            self.converges(&planned.configuration).await
        }
    }

    /// There is no plan if the reply failed.
    async fn make_plan(&mut self, options: &Plan, file: &'static str) -> Flow<(Reply, Option<SavedPlan>)> {
        let configuration = self.configuration.clone();
        self.stage_files(&configuration)?;
        let mut reply =
            self.command(Command::Plan { out: file, refresh: options.refresh, destroy: options.destroy }).await?;
        let plan = self.show_plan(file, "plan", &mut reply).await?;
        self.refused = plan.is_none();
        let Some(plan) = plan else { return Ok((reply, None)) };
        self.last_good = Some(configuration.clone());

        let is_imported = |address: &str| {
            options.destroy || plan.changes().any(|change| change.address == address && change.imports())
        };
        if let Some(import) = self.imports.iter().find(|import| !is_imported(&import.address)) {
            return Err(Error::Usage(format!(
                "the import block for {} imported nothing, since that is in state already; `forget` it first",
                import.address
            ))
            .into());
        }
        Ok((reply, Some(SavedPlan { file, plan, configuration, destroys: options.destroy })))
    }

    async fn show_plan(&mut self, file: &str, label: &str, reply: &mut Reply) -> Flow<Option<engine::Plan>> {
        if reply.failed() {
            return Ok(None);
        }
        let shown = self.command(Command::Show { plan: Some(file) }).await?;
        if shown.failed() {
            reply.extend(&shown);
            return Ok(None);
        }
        let plan = shown.plan()?;
        for change in plan.changes() {
            [&change.values.before, &change.values.after]
                .iter()
                .for_each(|values| self.secrets.of_resource(&change.resource_type, values));
        }
        self.transcript.plan(label, &plan);
        Ok(Some(plan))
    }

    /// `succeeds`, `in-place` and `expectation`, in that order. Says whether the step failed as it may.
    async fn judge_step(
        &mut self,
        options: &Plan,
        reply: &Reply,
        planned: Option<&SavedPlan>,
        meanwhile_fired: bool,
    ) -> Flow<bool> {
        let allowance = Allowance {
            error: options.error.as_deref(),
            may_error: options.may_error.as_deref(),
            may_fail: options.may_fail,
        };
        let erred = self.settle(reply, allowance, Check::Succeeds).await?;
        let expect =
            options.expect.as_ref().map(|expect| plans::resolve(expect, |resource| self.rendering().address(resource)));
        let mut unmet = self.unmet(reply, options.error.as_deref(), options.warning.as_deref());
        if let Some(SavedPlan { plan, .. }) = planned {
            // A saved plan was judged when it was made.
            if !options.saved {
                self.judge(Check::InPlace, &options.skip_checks, plans::in_place(plan, expect.as_ref()))?;
            }
            unmet.extend(expect.iter().flat_map(|expect| plans::expected(plan, expect)));
        }
        if !options.meanwhile.is_empty() && !meanwhile_fired {
            unmet.push(Finding::new("`meanwhile` never ran: the provider did not wait after a write", []));
        }
        self.judge(Check::Expectation, &options.skip_checks, unmet).map(|()| erred)
    }

    /// Remembers each manifest's form, so that `live` can tell later what it no longer declares.
    async fn note_applied(&mut self, configuration: &Configuration) -> Flow {
        self.applied.retain(|name, _| configuration.manifests.contains_key(name));
        for (name, manifest) in &configuration.manifests {
            let form = self.world.concrete(manifest);
            let uid = self
                .world
                .find(&ObjectRef::of(&form))
                .await?
                .map(|(_, live)| live["metadata"]["uid"].clone())
                .unwrap_or_default();
            let applied = self.applied.entry(name.clone()).or_default();
            if applied.uid != uid {
                *applied = Applied { uid, forms: Vec::new() };
            }
            applied.forms.push(form);
        }
        Ok(())
    }

    async fn converges(&mut self, configuration: &Configuration) -> Flow {
        self.stage_files(configuration)?;
        let mut reply = self.command(Command::Plan { out: OWN, refresh: true, destroy: false }).await?;
        if !reply.failed() && !reply.changes {
            // Its dry runs are of no interest.
            self.told = self.world.recorder.log().borrow().exchanges.len();
            return Ok(());
        }
        let plan = self.show_plan(OWN, "next plan", &mut reply).await?;
        if plan.is_none() {
            self.transcript.line("next plan: failed");
        }
        self.tell(&reply);
        self.settle(&reply, Allowance::default(), Check::Converges).await?;
        self.judge(Check::Converges, &[], plan.iter().flat_map(plans::converged).collect())
    }
}
