//! Makes twins: applies the run's configuration to an empty state, behind a recorder that keeps its objects apart.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{
    error::{Context as _, Result},
    scratch,
};
use tfconform_format::{program::Configuration, provider::Role, scenario::Action};
use tfconform_judge::{
    engine::{Command, Plan, Reply, StateFile},
    judge,
    trace::{FreshApply, FreshObject, Original, StepTrace, Twins},
};

use super::{
    context::Context,
    driver::Driver,
    inquiry,
    inventory::{self, Entry, Inventory},
    ownership::Ownership,
};
use crate::{recorder::Twin, sandbox::Owner, session::Session};

/// A twin may wait for something that only the run was given. It gets this long, and some times the run's own time.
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
        let (context, step) = (driver.context, &steps[steps.len() - 1]);
        let before = step.objects.iter().flat_map(|objects| &objects.before);
        let before: HashMap<_, _> = before.map(|object| (object.location.identity(), object.content.clone())).collect();
        let manifests: Vec<String> =
            configuration.manifests.keys().map(|name| context.rendering().address(name)).collect();
        let is_compared = |entry: &&Entry| entry.role != Role::Ignored && entry.owner.is_some();
        let original = |entry: &Entry| Original {
            location: entry.location.clone(),
            owner: entry.owner.clone(),
            role: entry.role,
            now: entry.live.clone().filter(|live| live["metadata"]["deletionTimestamp"].is_null()),
            before: before.get(&entry.location.identity()).cloned(),
            imported: entry.imported,
            outside_changes: entry.outside_changes.clone(),
            deleted_outside: entry.deleted_outside,
            history_word: history_word(driver.session, entry),
        };
        let originals: Vec<Original> = inventory.held().filter(is_compared).map(original).collect();
        let versions = originals
            .iter()
            .map(|original| original.now.as_ref().map(|now| now["metadata"]["resourceVersion"].clone()).into());
        let labels = step.providers.iter().map(|provider| provider.label.clone()).collect();
        let fingerprint = Some((driver.session.workspace.files.clone(), labels, versions.collect()));
        let is_new = std::mem::replace(&mut self.0, fingerprint) != self.0;

        let needs_twin = |original: &Original| {
            !original.owner.as_ref().is_some_and(|owner| manifests.contains(owner))
                && has_history(original, step.plan())
        };
        let (gaps, is_needed) = (Vec::new(), originals.iter().any(needs_twin));
        if !is_new || !step.is_tested() {
            return Ok(());
        }
        let module = driver.modules.prepare(context, driver.session, configuration).await?;
        let of_module = || module.iter().flat_map(|prepared| prepared.sources.values()).map(Arc::as_ref);
        let outlines = || configuration.sources().chain(of_module()).map(|source| &source.outline);
        let ignore_changes = outlines().flat_map(|outline| {
            outline
                .resources()
                .map(|(kind, name, _)| (format!("{kind}.{name}"), outline.ignore_changes(kind, name).to_vec()))
        });
        let reads_data = outlines().any(|outline| outline.has("data"));
        let mut twins = Twins {
            originals,
            fresh: Vec::new(),
            manifests,
            ignore_changes: ignore_changes.collect(),
            reads_data,
            gaps,
        };
        if is_needed {
            make(driver, inventory, steps, configuration, &mut twins).await?;
        }
        steps[steps.len() - 1].twins = (is_needed || !twins.gaps.is_empty()).then_some(twins);
        Ok(())
    }
}

fn has_history(original: &Original, plan: Option<&Plan>) -> bool {
    let uid = |object: &Option<Value>| object.as_ref().map(|object| object["metadata"]["uid"].clone());
    let change = plan.zip(original.owner.as_ref()).and_then(|(plan, owner)| plan.change(owner));
    (original.now.is_some() && (original.imported || uid(&original.before) == uid(&original.now)))
        || change.is_some_and(|change| matches!(change.action(), Action::Update | Action::NoOp))
}

/// Where a file holds such a word, the profile that names it cannot say which of its objects the file makes.
fn history_word(session: &Session<'_>, entry: &Entry) -> Option<String> {
    let owner = entry.owner.as_deref()?;
    let profile = session
        .providers()
        .map(|binary| &binary.choice.profile)
        .find(|profile| owner.contains(&format!("{}_", profile.local_name())))?;
    let templates = || session.workspace.files.iter().filter(|(path, _)| !path.ends_with(".tf"));
    profile.objects.history_words.iter().find(|word| templates().any(|(_, text)| text.contains(*word))).cloned()
}

async fn make(
    driver: &mut Driver<'_, '_>,
    inventory: &Inventory,
    steps: &mut [StepTrace],
    configuration: &Configuration,
    twins: &mut Twins,
) -> Result<()> {
    let context = driver.context;
    let harmless =
        configuration.rewritten(|source| source.outline.without_side_effects(&source.text).map(Some).ok_or(()));
    let Ok(harmless) = harmless else {
        twins.gaps.push("no object was compared with a fresh create, since it would run a provisioner again".into());
        return Ok(());
    };
    let files = driver.files(&harmless, &[]).await?;
    let own_files = driver.session.workspace.files.clone();
    driver.session.workspace.write(files)?;

    let began = Instant::now();
    twins.fresh.push(fresh_apply(context, driver, inventory, false).await?);
    if judge::needs_second_twin(steps, twins) {
        let written = steps.iter_mut().flat_map(StepTrace::exchanges_mut).chain(&mut twins.fresh[0].writes);
        inquiry::decode(context, driver.session, written).await;
        tokio::time::sleep(SECOND_TWIN_AFTER.saturating_sub(began.elapsed())).await;
        twins.fresh.push(fresh_apply(context, driver, inventory, true).await?);
    }
    driver.session.workspace.write(own_files)
}

async fn fresh_apply(
    context: &Context<'_>,
    driver: &mut Driver<'_, '_>,
    inventory: &Inventory,
    with_plan: bool,
) -> Result<FreshApply> {
    let (lease, owner) = (context.job.lease, Owner::new(context.job.lease.shared.clone()));
    let originals = inventory.held().map(|entry| entry.location.identity()).collect();
    let acts_outside = lease.cluster().foreign || lease.cluster().controllers;
    let twin = Arc::new(Twin::new(context.api().relay(), owner.gate(), originals, acts_outside));

    context.recorder.set_twin(Some(twin.clone()));
    let applied = apply(driver, with_plan).await;
    context.recorder.set_twin(None);
    owner.remove_all().await?;
    let (state, plan, reply) = applied?;
    context.recorder.health()?;

    let profiles = inventory::profiles(driver.session);
    let ownership = Ownership::of(&state, &profiles);
    let live: HashMap<_, _> =
        inventory.held().filter_map(|entry| Some((entry.location.identity(), entry.live.as_ref()?))).collect();
    let mut completed: Vec<String> =
        state.instances().filter(|instance| !instance.tainted).map(|instance| instance.address).collect();
    let cause = reply.errors.first().map_or("it did not end in time".to_owned(), ToString::to_string);
    let (mut objects, mut failure) = (Vec::new(), reply.failed().then_some(cause));
    for made in twin.made() {
        // The state may have the uid of the run's own object, which the provider has read back.
        let mut forms = std::iter::once(&made.object).chain(live.get(&made.location.identity()).copied());
        let Some(known) = forms.find(|object| ownership.owner(object).is_some()) else { continue };
        let owner = ownership.owner(known).map(|(instance, _)| instance.address.clone());
        if !made.is_whole {
            completed.retain(|address| Some(address) != owner.as_ref());
            failure.get_or_insert(format!("a real copy of {} could act outside the cluster", made.location));
        } else if ownership.role(known) != Role::Ignored {
            objects.push(FreshObject { location: made.location, owner, object: made.object });
        }
    }
    Ok(FreshApply { plan, objects, writes: twin.writes(), completed, failure })
}

/// The state starts with the resources that make no objects, so that a random input keeps its value.
async fn apply(driver: &mut Driver<'_, '_>, with_plan: bool) -> Result<(StateFile, Option<Plan>, Reply)> {
    let session = &mut *driver.session;
    let (limit, profiles) =
        (session.options.limit.min(GRACE + driver.longest_command * 4), inventory::profiles(session));
    let folder = tempfile::tempdir_in(&session.workspace.root).context("cannot make a folder for a second state")?;
    let (state, plan_file) =
        (folder.path().join("terraform.tfstate"), folder.path().join("plan").display().to_string());
    if let Some(seed) = session.workspace.state()?.only(|provider| !profiles.iter().any(|profile| profile.is(provider)))
    {
        scratch::write(&state, seed)?;
    }
    let commands = match with_plan {
        false => vec![Command::PlanAndApply],
        true => vec![
            Command::Plan { out: &plan_file, refresh: true, destroy: false },
            Command::Show { plan: Some(&plan_file) },
            Command::Apply { plan: &plan_file },
        ],
    };
    let (mut plan, mut reply) = (None, Reply::default());
    for command in commands {
        reply = session.run_on(Some(&state), command, limit).await?;
        if reply.failed() {
            break;
        }
        if matches!(command, Command::Show { .. }) {
            plan = Some(tfconform_judge::engine::document(&reply.stdout)?);
        }
    }
    Ok((StateFile::read(&state)?, plan, reply))
}
