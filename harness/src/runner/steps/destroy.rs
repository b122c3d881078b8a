//! `destroy`, the final destroy, and the check that objects have really gone.

use serde_json::Value;

use super::engine::Allowance;
use crate::{
    check::{Finding, live},
    engine::Command,
    error::Result,
    object::{Location, ObjectRef},
    runner::run::{Flow, Run},
    scenario::Check,
};

/// An object that is to go.
pub struct Doomed {
    address: String,
    location: Location,
    uid: Value,
}

impl Run<'_> {
    pub async fn destroy_step(&mut self) -> Flow {
        self.destroy(Check::Succeeds).await
    }

    pub async fn final_destroy(&mut self) -> Flow {
        // A scenario with no engine step must not pass on a binary that was never loaded.
        let has_work = !self.engine_has_run || !self.driver.workspace.addresses()?.is_empty();
        if !has_work || self.skips(Check::Destroys, &[]) {
            return Ok(());
        }
        self.transcript.final_destroy();
        if let Some(good) = self.last_good.take().filter(|_| self.refused) {
            self.configuration = good;
        }
        self.destroy(Check::Destroys).await
    }

    async fn destroy(&mut self, errors_fail: Check) -> Flow {
        let doomed = self.objects_in_state(|_| true).await?;
        self.imports.clear();
        self.stage_files(&self.configuration.clone())?;
        let reply = self.command(Command::Destroy).await?;
        self.tell(&reply);
        self.settle(&reply, Allowance::default(), errors_fail).await?;
        let unmet = self.unmet(&reply, None, None);
        self.judge(Check::Expectation, &[], unmet)?;
        self.applied.clear();
        self.judge(Check::Destroys, &[], self.survivors(doomed).await?)
    }

    /// The live objects of the manifests that are in state under a chosen address.
    pub async fn objects_in_state(&self, chosen: impl Fn(&str) -> bool) -> Result<Vec<Doomed>> {
        let (in_state, mut found) = (self.driver.workspace.addresses()?, Vec::new());
        for (name, latest) in &self.world.manifests {
            let address = self.rendering().address(name);
            if !in_state.contains(&address) || !chosen(&address) {
                continue;
            }
            // The state has the object as it was last applied, but that API version may be served no more.
            let latest = ObjectRef::of(&self.world.concrete(latest));
            let applied =
                self.applied.get(name).and_then(|applied| applied.forms.last()).map_or(latest.clone(), ObjectRef::of);
            let in_new_version =
                (latest.kind == applied.kind).then(|| ObjectRef { api_version: latest.api_version, ..applied.clone() });
            for object in std::iter::once(applied).chain(in_new_version) {
                if let Some((location, live)) = self.world.find(&object).await? {
                    found.push(Doomed { address, location, uid: live["metadata"]["uid"].clone() });
                    break;
                }
            }
        }
        Ok(found)
    }

    pub async fn survivors(&self, doomed: Vec<Doomed>) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for Doomed { address, location, uid } in doomed {
            if live::survives(&uid, self.world.api().get(&location).await?.as_ref()) {
                findings.push(Finding::new(format!("{address} was deleted, but {location} is still there"), [address]));
            }
        }
        Ok(findings)
    }
}
