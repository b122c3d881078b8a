//! Each step as lines of the script. An error says why a script cannot do it.

use serde_json::Value;

use super::script::{Export, NAMESPACE, tested_release, word};
use crate::{
    engine::Command,
    error::{Error, Result},
    scenario::{Action, Check, Create, Expect, Patch, Plan, Release, Step, Via, namespace},
};

const PLAN: &str = "step.tfplan";

fn engine(command: Command<'_>) -> String {
    format!("tf {}", command.arguments(false).iter().map(|argument| word(argument)).collect::<Vec<_>>().join(" "))
}

pub(super) fn cannot(why: &str) -> Error {
    Error::Usage(why.to_owned())
}

impl Export<'_> {
    pub fn step(&mut self, step: &Step, number: usize) -> Result<()> {
        let file = format!("step-{number}");
        match step {
            Step::Plan(options) => self.plan(options, false, number)?,
            Step::Apply(options) => self.plan(options, true, number)?,
            Step::Import(import) => {
                let block = self.rendering.import(import, &self.configuration)?;
                if import.via == Via::Block {
                    self.imports.push(block);
                } else {
                    self.stage(&self.configuration.clone())?;
                    let command = engine(Command::Import { address: &block.address, id: &block.id });
                    self.attempt(&[command], &import.error, &import.may_error);
                }
            }
            Step::Forget(forget) => {
                self.say(engine(Command::Forget { address: &self.rendering.address(&forget.resource) }))
            }
            Step::Destroy(_) => self.destroy()?,
            Step::Use(Release::Tested) => {
                (self.version, self.next_release) = (self.cell.provider.counts_as(), Some(tested_release(self.cell)))
            }
            Step::Use(Release::Other(version)) => {
                let variable = format!("PROVIDER_BINARY_{}_{}_{}", version.major, version.minor, version.patch);
                (self.version, self.next_release) =
                    (version.clone(), Some(format!("release {version} \"${{{variable}:-}}\"")));
            }
            Step::Edit(_) | Step::Configure(_) => {
                self.configuration.change(step).map_err(Error::Usage)?;
                self.manifests.extend(self.configuration.manifests.clone());
            }
            Step::Create(create) => {
                let object = create.object.as_str().map_or(&create.object, |name| &self.manifests[name]).clone();
                let (file, manager) =
                    (self.object_file(&file, &object), self.fill(create.manager.as_deref().unwrap_or(Create::MANAGER)));
                self.say(format!("file {file} | k create --field-manager {} -f -", word(&manager)));
            }
            Step::Patch(patch) => self.patch(patch, &file),
            Step::Delete(object) => {
                let file = self.object_file(&file, &self.stub(object));
                self.say(format!("file {file} | k delete --wait=false -f -"));
            }
            Step::Crds(paths) => self.install(paths),
            Step::Fault(_) => return Err(cannot("only the harness's recorder can inject a `fault`")),
            Step::Assert(assert) => self.assert(assert, &file)?,
        }
        Ok(())
    }

    fn patch(&mut self, patch: &Patch, file: &str) {
        let manager = word(&self.fill(patch.manager.as_deref().unwrap_or(Patch::MANAGER)));
        let options = format!("--field-manager {manager}{}", if patch.status { " --subresource status" } else { "" });
        let (mut object, stub) = (Value::from(patch.apply.clone().unwrap_or_default()), self.stub(&patch.object));
        json_patch::merge(&mut object, &stub);
        let file = self.object_file(file, &object);
        self.say(match &patch.merge {
            Some(merge) => {
                let merge = namespace::fill_value(&merge.clone().into(), NAMESPACE).to_string();
                format!("file {file} | k patch {options} --type merge --patch {} -f -", word(&merge))
            }
            None => format!("file {file} | k apply --server-side --force-conflicts {options} -f -"),
        });
    }

    fn plan(&mut self, options: &Plan, applies: bool, number: usize) -> Result<()> {
        if !options.meanwhile.is_empty() {
            return Err(cannot("only the harness's recorder can tell when `meanwhile` is due"));
        }
        let runs = |check| !options.skip_checks.contains(&check) && !self.cell.scenario.skip_checks.contains(&check);
        let [in_place, expectation, live, converges] =
            [Check::InPlace, Check::Expectation, Check::Live, Check::Converges].map(runs);
        let mut commands = Vec::new();
        if !options.saved {
            self.stage(&self.configuration.clone())?;
            commands.push(engine(Command::Plan { out: PLAN, refresh: options.refresh, destroy: options.destroy }));
        }
        commands.extend(applies.then(|| engine(Command::Apply { plan: PLAN })));
        if options.may_fail {
            self.say(format!("{} || true", commands.join(" && ")));
        } else {
            self.attempt(&commands, &options.error, &options.may_error);
        }
        if let Some(text) = &options.warning {
            self.say(format!("said {} || fail 'the expected warning is missing'", self.phrase(text)));
        }
        let destroys = if options.saved { self.saved_plan_destroys(number) } else { options.destroy };
        if applies {
            self.imports.clear();
        }
        if options.error.is_some() || options.may_fail {
            return Ok(());
        }
        if !options.saved {
            self.expect(options.expect.as_ref(), in_place, expectation);
        }
        if applies && !destroys && live {
            self.live(number);
        }
        if applies && !destroys && converges {
            self.say("step 'the next plan must change nothing'");
            self.stage(&self.configuration.clone())?;
            self.say(engine(Command::Plan { out: PLAN, refresh: true, destroy: false }));
            self.say("expect '' no-op");
        }
        Ok(())
    }

    fn saved_plan_destroys(&self, number: usize) -> bool {
        let plans = self.cell.scenario.steps[..number]
            .iter()
            .rev()
            .find_map(|step| if let Step::Plan(plan) = step { Some(plan) } else { None });
        plans.is_some_and(|plan| plan.destroy)
    }

    fn phrase(&self, text: &str) -> String {
        word(&self.fill(text).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn attempt(&mut self, commands: &[String], error: &Option<String>, may_error: &Option<String>) {
        let chain = commands.join(" && ");
        match (error, may_error) {
            (Some(text), _) => {
                self.say(format!("if {chain}; then fail 'it should have failed'; fi"));
                self.say(format!("said {} || fail 'it failed with another error'", self.phrase(text)));
            }
            (_, Some(text)) => self.say(format!(
                "{chain} || {{ said {} || fail 'it failed with another error'; exit 0; }}",
                self.phrase(text)
            )),
            _ => commands.iter().for_each(|command| self.say(command)),
        }
    }

    fn expect(&mut self, expect: Option<&Expect>, in_place: bool, expectation: bool) {
        let rules: Vec<(String, &[Action])> = match expect {
            None => Vec::new(),
            Some(Expect::All(actions)) => vec![(String::new(), actions)],
            Some(Expect::Each(resources)) => {
                resources.iter().map(|(name, actions)| (self.rendering.address(name), &**actions)).collect()
            }
        };
        if in_place && !rules.iter().any(|(_, actions)| actions.contains(&Action::Replace)) {
            self.say("expect '' no-op create update delete");
        }
        for (address, actions) in rules.into_iter().filter(|_| expectation) {
            self.say(format!(
                "expect {} {}",
                word(&address),
                actions.iter().map(Action::to_string).collect::<Vec<_>>().join(" ")
            ));
        }
    }

    /// The dry runs of `live`. Where `hcl` may write to the object too, the manager must be one of our own.
    fn live(&mut self, number: usize) {
        let configured = self.cell.scenario.field_manager.as_ref().and_then(|manager| manager.name.clone());
        let default = self.cell.provider.profile.manifest.as_ref().map(|resource| resource.field_manager.clone());
        let manager =
            configured.or(default).filter(|_| self.configuration.hcl.is_none()).unwrap_or("plain-client".into());
        for (name, manifest) in self.configuration.manifests.clone() {
            let file = self.object_file(&format!("step-{number}-{name}"), &manifest);
            self.say(format!("look as_declared {file} {}", word(&self.fill(&manager))));
        }
    }

    pub fn final_destroy(&mut self) -> Result<()> {
        let scenario = &self.cell.scenario;
        if scenario.skip_checks.contains(&Check::Destroys) || matches!(scenario.steps.last(), Some(Step::Destroy(_))) {
            return Ok(());
        }
        self.say("\nstep 'final destroy'");
        self.destroy()
    }

    fn destroy(&mut self) -> Result<()> {
        self.imports.clear();
        self.stage(&self.configuration.clone())?;
        self.say(engine(Command::Destroy));
        Ok(())
    }
}
