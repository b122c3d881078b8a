//! Makes twins: applies the run's configuration to an empty state, behind a recorder that makes its writes dry runs.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{Context as _, Result, scratch};
use tfconform_format::{
    program::{Configuration, Stop},
    provider::{Profile, ResourceRules, Role, for_fresh_create},
    scenario::Action,
};
use tfconform_judge::{
    engine::{self, Command, Instance, Plan, StateFile},
    judge,
    trace::{FreshApply, FreshObject, Original, StepTrace, Twins},
};

use super::{
    driver::Driver,
    inquiry,
    inventory::{self, Entry, Inventory},
    ownership::Ownership,
};
use crate::{recorder::Twin, sandbox::Owner};

/// A twin may wait for something that never comes. It gets this long, and some times the run's own time.
const GRACE: Duration = Duration::from_secs(20);
/// So that a value which is made from the time differs between two twins.
const SECOND_TWIN_AFTER: Duration = Duration::from_millis(1100);

/// Remembers what was last found equal to its twin, or made afresh, so that the same is not compared again.
#[derive(Default)]
pub struct TwinMaker(Option<Fingerprint>);

/// The files, the providers, and each object's resource version.
type Fingerprint = (IndexMap<String, String>, Vec<String>, Vec<Value>);

impl TwinMaker {
    /// Sets the last step's `twins`, if an object has a history.
    pub async fn compare(
        &mut self,
        driver: &mut Driver<'_, '_>,
        inventory: &Inventory,
        configuration: &Configuration,
        steps: &mut [StepTrace],
    ) -> Result<()> {
        let (step, rendering) = (&steps[steps.len() - 1], driver.context.rendering());
        let manifests: Vec<String> = configuration.manifests.keys().map(|name| rendering.address(name)).collect();
        let originals = originals(inventory, step, &manifests);
        let versions =
            originals.iter().map(|it| it.now.as_ref().map(|now| now["metadata"]["resourceVersion"].clone()).into());
        let labels = step.providers.iter().map(|provider| provider.label.clone()).collect();
        let fingerprint = Some((step.files.clone(), labels, versions.collect()));
        let is_new = std::mem::replace(&mut self.0, fingerprint) != self.0;
        if !is_new || !step.is_tested() || !originals.iter().any(|original| original.has_history) {
            return Ok(());
        }

        let (own_files, profiles) = (step.files.clone(), inventory::profiles(driver.session));
        let keeps_history =
            |it: &Instance| rules(&profiles, it).is_some_and(|rules| rules.keeps_history(it.attributes));
        let keep_history = driver.session.workspace.state()?.instances().filter(keeps_history).map(|it| it.address);
        let harmless = profiles.iter().flat_map(|profile| profile.values.harmless.clone()).collect();
        let mut twins =
            Twins { originals, manifests, keep_history: keep_history.collect(), harmless, ..Twins::default() };
        match for_fresh_create(&own_files, &profiles) {
            Ok(files) => {
                driver.session.workspace.write(files)?;
                FreshCreate { driver, inventory, profiles }.fill(&mut twins, steps).await?;
                driver.session.workspace.write(own_files)?;
            }
            Err(unreadable) => {
                twins.fresh.push(FreshApply { failure: Some(unreadable.to_string()), ..Default::default() })
            }
        }
        steps[steps.len() - 1].twins = Some(twins);
        Ok(())
    }
}

fn originals(inventory: &Inventory, step: &StepTrace, manifests: &[String]) -> Vec<Original> {
    let before = step.objects.iter().flat_map(|objects| &objects.before);
    let before: HashMap<_, _> = before.map(|object| (object.location.identity(), &object.content)).collect();
    let original = |entry: &Entry| {
        let owner = entry.owner.as_ref().filter(|_| entry.role != Role::Ignored && !entry.adopted)?;
        let now = entry.live.as_ref().filter(|live| live["metadata"]["deletionTimestamp"].is_null());
        let before = before.get(&entry.location.identity()).copied();
        let is_old =
            |now: &Value| entry.imported || before.is_some_and(|old| old["metadata"]["uid"] == now["metadata"]["uid"]);
        let action = step.plan().and_then(|plan| plan.change(owner)).map(|change| change.action());
        let has_history = now.is_some_and(is_old) || matches!(action, Some(Action::Update | Action::NoOp));
        Some(Original {
            location: entry.location.clone(),
            owner: entry.owner.clone(),
            role: entry.role,
            now: now.cloned(),
            before: before.cloned(),
            imported: entry.imported,
            outside_changes: entry.outside_changes.clone(),
            deleted_outside: entry.deleted_outside,
            has_history: has_history && !manifests.contains(owner),
        })
    };
    inventory.held().filter_map(original).collect()
}

fn rules<'a>(profiles: &'a [Arc<Profile>], instance: &Instance) -> Option<&'a ResourceRules> {
    profiles.iter().find(|profile| profile.is(instance.provider))?.resources.get(instance.resource_type)
}

/// Its session holds the files for a fresh create.
struct FreshCreate<'d, 'a, 's> {
    driver: &'d mut Driver<'a, 's>,
    inventory: &'d Inventory,
    profiles: Vec<Arc<Profile>>,
}

impl FreshCreate<'_, '_, '_> {
    async fn fill(&mut self, twins: &mut Twins, steps: &mut [StepTrace]) -> Result<()> {
        let began = Instant::now();
        let with_history = twins.originals.iter().filter(|it| it.has_history).filter_map(|it| it.owner.clone());
        twins.fresh = self.apply(&self.targets(twins, &with_history.collect())?, false).await?;
        let differing = judge::in_need_of_second_twin(steps, twins);
        if differing.is_empty() {
            return Ok(());
        }
        let written = steps.iter_mut().flat_map(StepTrace::exchanges_mut).chain(&mut twins.fresh[0].writes);
        inquiry::decode(self.driver.context, self.driver.session, written).await;
        if let Some(shapes) = self.driver.session.shapes().await {
            let types = self.driver.session.workspace.state()?.instances().map(|instance| instance.resource_type);
            let write_only = types.map(|kind| (kind.to_owned(), shapes.write_only(kind)));
            twins.write_only = write_only.filter(|(_, names)| !names.is_empty()).collect();
        }
        tokio::time::sleep(SECOND_TWIN_AFTER.saturating_sub(began.elapsed())).await;
        let only = self.targets(twins, &differing)?;
        for mut part in self.apply(&only, true).await? {
            // What was left out equals its first twin, which stands in for a second.
            let is_left_out = |it: &&String| !only.is_empty() && !only.contains(it) && !part.has_made(it);
            let left_out = twins.fresh[0].completed.iter().filter(is_left_out).cloned().collect();
            part.take_over(&left_out, &twins.fresh[0]);
            twins.fresh.push(part);
        }
        Ok(())
    }

    /// What to make for a twin of the `wanted` resources. An empty list means all, since any resource may write to
    /// another's object. In a batch, only a resource with no object of its own does that.
    fn targets(&self, twins: &Twins, wanted: &BTreeSet<String>) -> Result<Vec<String>> {
        let is_batch = self.driver.context.job.program.stop == Stop::AtSharedError;
        let owners = BTreeSet::from_iter(twins.originals.iter().filter_map(|it| it.owner.as_ref()));
        let all = self.driver.session.workspace.state()?.instances().map(|instance| instance.address);
        Ok(all.filter(|it| is_batch && (wanted.contains(it) || !owners.contains(it))).collect())
    }

    /// One fresh apply. `in_depth` adds its plan, and an update with no change where a profile says how to get one.
    async fn apply(&mut self, targets: &[String], in_depth: bool) -> Result<Vec<FreshApply>> {
        let (context, workspace) = (self.driver.context, &self.driver.session.workspace);
        let folder = tempfile::tempdir_in(&workspace.root).context("cannot make a folder for a second state")?;
        let (state, plan) = (folder.path().join("terraform.tfstate"), folder.path().join("plan").display().to_string());
        // The state starts with the resources that make no objects, so that a random input keeps its value.
        if let Some(seed) = workspace.state()?.only(|source| !self.profiles.iter().any(|profile| profile.is(source))) {
            scratch::write(&state, seed)?;
        }
        let commands: &[Command] = match in_depth {
            false => &[Command::PlanAndApply { only: targets }],
            true => &[
                Command::PlanOnly { out: &plan, targets },
                Command::Show { plan: Some(&plan) },
                Command::Apply { plan: &plan },
            ],
        };

        let (lease, owner) = (context.job.lease, Owner::new(context.job.lease.shared.clone()));
        let originals =
            self.inventory.held().filter(|entry| !entry.adopted).map(|entry| entry.location.identity()).collect();
        let acts_outside = lease.cluster().foreign || lease.cluster().nodes == crate::cluster::Nodes::Real;
        let twin = Arc::new(Twin::new(context.api().relay(), owner.gate(), originals, acts_outside));
        context.recorder.set_twin(Some(twin.clone()));
        let made = async {
            let created = self.run(&twin, &state, commands).await?;
            let updated = if in_depth { self.update(&twin, &state, &created).await? } else { None };
            Ok(std::iter::once(created).chain(updated).collect())
        };
        let made = made.await;
        context.recorder.set_twin(None);
        owner.remove_all().await.and(context.recorder.health()).and(made)
    }

    /// What is different after an update with no change depends on the history, as a chart's revision does.
    async fn update(&mut self, twin: &Twin, state: &Path, created: &FreshApply) -> Result<Option<FreshApply>> {
        let mut edited = StateFile::read(state)?;
        let updated = edited.instances().filter_map(|instance| {
            let attributes = &rules(&self.profiles, &instance)?.updates_from;
            (!attributes.is_empty()).then(|| (instance.address, attributes.clone()))
        });
        let updated: IndexMap<_, _> = updated.collect();
        if updated.is_empty() {
            return Ok(None);
        }
        edited.set(|address| updated.get(address));
        scratch::write(state, edited.to_string())?;
        twin.drop_drafts_at_next_create();
        let only = Vec::from_iter(updated.keys().cloned());
        let mut after = self.run(twin, state, &[Command::PlanAndApply { only: &only }]).await?;

        let (updated, others): (_, BTreeSet<_>) = created.completed.iter().cloned().partition(|it| only.contains(it));
        after.completed = if after.failure.is_none() { updated } else { BTreeSet::new() };
        after.take_over(&others, created);
        Ok(Some(after))
    }

    async fn run(&mut self, twin: &Twin, state: &Path, commands: &[Command<'_>]) -> Result<FreshApply> {
        let limit = self.driver.session.options.limit.min(GRACE + self.driver.longest_command * 4);
        let mut fresh = FreshApply::default();
        for command in commands {
            let reply = self.driver.session.run_on(Some(state), *command, limit).await?;
            if reply.failed() {
                fresh.failure = Some(reply.errors.first().map_or("it did not end in time".into(), ToString::to_string));
                break;
            }
            if matches!(command, Command::Show { .. }) {
                fresh.plan = Some(engine::document::<Plan>(&reply.stdout)?);
            }
        }
        let state = StateFile::read(state)?;
        fresh.completed = state.instances().filter(|instance| !instance.tainted).map(|it| it.address).collect();
        fresh.attributes = fresh.plan.as_ref().map(|_| state.attributes()).unwrap_or_default();

        let ownership = Ownership::of(&state, &self.profiles);
        let live = self.inventory.held().filter_map(|entry| Some((entry.location.identity(), entry.live.as_ref()?)));
        let live: HashMap<_, _> = live.collect();
        for made in twin.made() {
            // The state may have the uid of the run's own object, which the provider has read back.
            let mut forms = std::iter::once(&made.object).chain(live.get(&made.location.identity()).copied());
            let Some((known, (owner, _))) = forms.find_map(|it| Some((it, ownership.owner(it)?))) else { continue };
            if !made.is_whole {
                fresh.completed.remove(&owner.address);
                fresh.failure.get_or_insert(format!("a real copy of {} could act outside the cluster", made.location));
            } else if ownership.role(known) != Role::Ignored {
                let owner = Some(owner.address.clone());
                fresh.objects.push(FreshObject { location: made.location, owner, object: made.object });
            }
        }
        Ok(FreshApply { writes: twin.writes(), ..fresh })
    }
}
