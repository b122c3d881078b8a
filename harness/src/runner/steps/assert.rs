//! `assert`: looking at a live object, the state or the outputs.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::engine::Allowance;
use crate::{
    check::{
        Finding,
        matching::{self, Lists},
    },
    engine::{Command, State},
    runner::run::{Flow, Run},
    scenario::{Assert, Check, Object},
};

impl Run<'_> {
    pub async fn assert(&mut self, assert: &Assert) -> Flow {
        let findings = match (&assert.object, &assert.state) {
            (Some(object), _) => self.assert_object(assert, object).await?,
            (None, Some(resource)) => {
                let (state, address) = (self.state().await?, self.rendering().address(resource));
                let resource = state.resource(&address);
                if let Some(resource) = resource {
                    let resource_type = resource["type"].as_str().unwrap_or_default();
                    self.secrets.of_resource(resource_type, &resource["values"]);
                    self.secrets.of_resource(resource_type, &assert.has.clone().or(assert.contains.clone()).into());
                }
                self.matches(assert, &address, resource.map(|resource| &resource["values"]))
            }
            (None, None) => {
                let (state, wanted) = (self.state().await?, self.world.fill_value(assert.outputs.clone()));
                for (name, value, _) in state.outputs().filter(|(.., sensitive)| *sensitive) {
                    [value, &wanted[name]].into_iter().for_each(|value| self.secrets.all(value));
                }
                matching::mismatches(
                    &wanted,
                    &state.outputs().map(|(name, value, _)| (name, value.clone())).collect(),
                    Lists::Exact,
                )
            }
        };
        self.judge(Check::Expectation, &[], findings)
    }

    async fn assert_object(&mut self, assert: &Assert, object: &Object) -> Flow<Vec<Finding>> {
        let (reference, began) = (self.world.reference(object), Instant::now());
        loop {
            // A kind that is not served may be a typing error, which must not pass for an absent object.
            let live = self.world.api().get(&self.world.locate(&reference).await?).await?;
            live.iter().for_each(|live| self.secrets.within(live));
            let findings = self.matches(assert, &self.world.fill(&object.to_string()), live.as_ref());
            if findings.is_empty() || began.elapsed() >= assert.within.unwrap_or_default() {
                return Ok(findings);
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }

    async fn state(&mut self) -> Flow<State> {
        // `show` needs only the provider, which every configuration names, so edits that wait stay out of it.
        self.stage_files(&self.last_good.clone().unwrap_or(self.configuration.clone()))?;
        let reply = self.command(Command::Show { plan: None }).await?;
        self.tell(&reply);
        self.settle(&reply, Allowance::default(), Check::Succeeds).await?;
        Ok(reply.state()?)
    }

    fn matches(&self, assert: &Assert, subject: &str, actual: Option<&Value>) -> Vec<Finding> {
        let actual = match (actual, assert.absent) {
            (None, true) => return Vec::new(),
            (None, false) => return vec![Finding::new(format!("{subject} does not exist"), [subject.to_owned()])],
            (Some(_), true) => {
                return vec![Finding::new(format!("{subject} exists, but must not"), [subject.to_owned()])];
            }
            (Some(actual), false) => actual,
        };
        let patterns = [(&assert.has, Lists::Exact), (&assert.contains, Lists::Loose)];
        let patterns =
            patterns.into_iter().filter_map(|(pattern, lists)| Some((self.world.fill_value(pattern.clone()?), lists)));
        let pointers: Vec<String> = assert.lacks.iter().map(|pointer| self.world.fill(pointer)).collect();
        patterns
            .flat_map(|(pattern, lists)| matching::mismatches(&pattern, actual, lists))
            .chain(matching::present(&pointers, actual))
            .collect()
    }
}
