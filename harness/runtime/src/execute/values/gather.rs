//! Finds the object of each resource and data source that a step has written or read.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use serde_json::Value;
use tfconform_base::{Result, json};
use tfconform_format::{
    hcl::Address,
    object::{Location, ObjectRef, kind_in},
    provider::{Profile, ResourceRules, Role},
    scenario::{Action, Check},
};
use tfconform_judge::{
    judge::values::{self, Holding, Schema, Sending, is_data_source},
    trace::{Claim, Object, StepTrace, Verb},
};

use super::{manifests, opinions, record};
use crate::execute::{context::Context, driver::Driver, inquiry, inventory::Inventory};

/// For an apply that has succeeded. The resources in `judged` are manifests, which `live` holds to their text.
pub async fn sends(driver: &Driver<'_, '_>, step: &mut StepTrace, judged: &[String]) -> Result<()> {
    let (context, profile) = (driver.context, &driver.context.job.tested.choice.profile);
    let (Some(plan), Some(objects)) = (step.plan(), &step.objects) else { return Ok(()) };
    let mut owned: HashMap<&str, Vec<&Object>> = HashMap::new();
    for object in objects.after.iter().filter(|object| object.role != Role::Ignored && !object.terminating) {
        object.owner.iter().for_each(|owner| owned.entry(owner).or_default().push(object));
    }
    let writes = || step.exchanges().filter(|write| write.wrote());
    let written: HashSet<Location> = writes().map(|write| write.location.identity()).collect();
    let creates = writes().filter(|write| write.verb == Verb::Create);
    let creators: HashMap<Location, &str> = creates.map(|write| (write.location.identity(), &*write.manager)).collect();

    let (mut found, mut unmatched) = (Vec::new(), Vec::new());
    for change in plan.changes().filter(|it| profile.is(&it.provider_name) && !judged.contains(&it.address)) {
        let (address, rules) = (&change.address, profile.resources.get(&change.resource_type));
        let (Some(state), Ok(declaration)) = (step.state.get(address), step.declarations().of_resource(address)) else {
            continue;
        };
        let made = owned.get(address.as_str()).map_or(&[][..], Vec::as_slice);
        let is_new = matches!(change.action(), Action::Create | Action::Replace);
        if let Some(name) = rules.and_then(|rules| rules.manifests.as_ref()) {
            if is_new {
                found.extend(manifests::compare(context.api(), address, name, &state[name], made).await?);
            }
            continue;
        }
        if let Some(settings) = rules.and_then(|rules| rules.settings.as_ref()) {
            let declared = Vec::from_iter(declaration.arguments().iter().map(|argument| argument.names[0]));
            let new = objects.after.iter().filter(|object| creators.contains_key(&object.location.identity()));
            // In a batch, the apply of one resource may have failed, and been rolled back.
            let has_failed =
                step.works().flat_map(|work| &work.reply.errors).any(|it| it.address.as_ref() == Some(address));
            if let Some((object, record)) = record::open(settings, state, new).filter(|_| !has_failed) {
                found.extend(values::settings(settings, address, &declared, state, (&object.location, &record)));
            }
        }
        let target = match (rules, made) {
            (Some(rules), _) if rules.object.is_some() => named_object(context, rules, state).await?,
            (_, [only]) if rules.is_none_or(ResourceRules::is_typed) => {
                Some((only.location.clone(), only.content.clone()))
            }
            _ => None,
        };
        let Some((location, object)) = target.filter(|(at, _)| is_new || written.contains(&at.identity())) else {
            continue;
        };
        // The schema is slow to get, and only an argument that the plan has no value for can be write-only.
        let is_hidden = |name: &str| change.values.after[name].is_null() && change.values.after_unknown[name].is_null();
        let has_hidden = declaration
            .arguments()
            .iter()
            .any(|it| it.literal.is_some_and(|value| !value.is_null()) && is_hidden(it.names[0]));
        let shapes = if has_hidden { driver.session.shapes().await } else { None };
        let write_only = shapes.map(|shapes| shapes.write_only(&change.resource_type)).unwrap_or_default();

        let schemas = schemas(context, &location).await?;
        let schema = Schema::of_kind(&schemas, &ObjectRef::of(&object));
        let holding = Holding { address, rules, location: &location, object: &object, schema };
        let creator = creators.get(&location.identity()).copied().filter(|_| !made.is_empty() && schema.has_fields());
        let (declaration, write_only) = (&declaration, &write_only);
        let sending = Sending { change, state, declaration, write_only, creator, rules: &profile.values };
        let (mut own, left_out) = values::sent(&holding, &sending);
        opinions::ask(context.api(), &mut own).await?;
        found.extend(own);
        unmatched.extend(left_out.iter().map(|attribute| format!("{}.{attribute}", change.resource_type)));
    }
    if found.iter().any(|it| it.claim == Claim::Set) {
        inquiry::decode(context, driver.session, step.exchanges_mut()).await;
    }
    step.discrepancies.extend(found);
    step.unmatched = unmatched;
    Ok(())
}

/// For the data sources in the step's state, for what the step has imported, and for what it has applied.
pub async fn reads(
    driver: &Driver<'_, '_>,
    inventory: &Inventory,
    step: &mut StepTrace,
    imported: Option<&str>,
) -> Result<()> {
    if !step.is_tested() || step.expected.skips(Check::Reads) {
        return Ok(());
    }
    let (context, profile) = (driver.context, &driver.context.job.tested.choice.profile);
    let written: HashSet<Location> =
        step.exchanges().filter(|it| it.wrote()).map(|it| it.location.identity()).collect();
    let by_block = step.plan().into_iter().flat_map(|plan| plan.changes()).filter(|change| change.imports());
    let by_block = by_block.map(|change| (change.address.as_str(), &change.values.before));
    let is_read = |address: &str| imported.map_or_else(|| is_data_source(address), |imported| imported == address);
    let in_state = step.state.iter().map(|(address, state)| (address.as_str(), state)).filter(|(it, _)| is_read(it));

    let changes = step.plan().into_iter().flat_map(|plan| plan.changes()).filter(|_| step.succeeded());
    let applied = changes.filter(|change| matches!(change.action(), Action::Create | Action::Update | Action::Replace));
    let applied = applied.filter_map(|change| Some((&*change.address, step.state.get(&change.address)?, Some(change))));
    let owned: HashMap<&str, _> = (inventory.held())
        .filter_map(|entry| Some((entry.owner.as_deref()?, (&entry.location, entry.live.as_ref()?))))
        .collect();

    let mut found = Vec::new();
    for (address, state, change) in in_state.chain(by_block).map(|(it, state)| (it, state, None)).chain(applied) {
        let Some((kind, rules)) = rules_of(profile, address) else { continue };
        let own = owned.get(address).copied();
        if let (Some(awaits), Some(change), Some(own)) = (rules.and_then(|it| it.awaits.as_ref()), change, own) {
            found.extend(values::awaited(awaits, change, state, own));
        }
        let target = match rules {
            Some(rules) if rules.object.is_some() && is_data_source(address) => {
                named_object(context, rules, state).await?
            }
            Some(rules) if !rules.is_typed() => None,
            _ if is_data_source(address) => object_read(context, kind, state).await?,
            _ => own.map(|(location, live)| (location.clone(), live.clone())),
        };
        let Some((location, mut object)) = target else { continue };
        // Only the object as the provider saw it can be held against the state.
        let is_same = |keys: &[&str]| {
            let mut all = json::descendants(state).flat_map(|part| keys.iter().filter_map(|key| part.get(key)));
            // A template's metadata has these attributes too, with nothing in them.
            let seen = all.find(|seen| !seen.is_null() && **seen != 0 && **seen != "")?;
            Some(*seen == object["metadata"][keys[0]])
        };
        match (is_same(&["resourceVersion", "resource_version"]), is_same(&["generation"])) {
            (Some(true), _) => {}
            // A controller may have written its status since.
            (_, Some(true)) => (object["status"], object["metadata"]["resourceVersion"]) = Default::default(),
            (None, None) if !written.contains(&location.identity()) => {}
            _ => continue,
        }
        let schemas = schemas(context, &location).await?;
        let schema = Schema::of_kind(&schemas, &ObjectRef::of(&object));
        let holding = Holding { address, rules, location: &location, object: &object, schema };
        let mut own = match change.map(|_| step.declarations().of_resource(address)) {
            None => values::read(&holding, state, &profile.values),
            Some(Ok(declaration)) => values::left_over(&holding, state, &profile.values, &declaration.arguments()),
            Some(Err(_)) => continue,
        };
        opinions::ask(context.api(), &mut own).await?;
        found.extend(own);
    }
    step.discrepancies.extend(found);
    Ok(())
}

/// The type of a resource or a data source of this provider, and the profile's rules for it.
fn rules_of<'a>(profile: &'a Profile, address: &'a str) -> Option<(&'a str, Option<&'a ResourceRules>)> {
    let [mode, kind, _] = Address::parse(address)?.header()?;
    let key = if mode == "data" { format!("data.{kind}") } else { kind.to_owned() };
    (kind.split('_').next() == Some(profile.local_name())).then(|| (kind, profile.resources.get(&key)))
}

async fn named_object(
    context: &Context<'_>,
    rules: &ResourceRules,
    state: &Value,
) -> Result<Option<(Location, Value)>> {
    let Some(object) = rules.object(state) else { return Ok(None) };
    let Some(location) = context.api().locate(&object, "default").await? else { return Ok(None) };
    Ok(context.api().get(&location).await?.map(|live| (location, live)))
}

/// Of the objects that the provider has read, the one whose uid is in a data source's state.
async fn object_read(context: &Context<'_>, kind: &str, state: &Value) -> Result<Option<(Location, Value)>> {
    let texts: HashSet<&str> = json::descendants(state).filter_map(Value::as_str).collect();
    let read =
        Vec::from_iter(context.recorder.log().borrow().read.iter().filter(|it| texts.contains(&*it.name)).cloned());
    for location in read {
        let is_it = |live: &Value| {
            live["metadata"]["uid"].as_str().is_some_and(|uid| texts.contains(uid))
                && live["kind"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(&kind_in(kind)))
        };
        if let Some(live) = context.api().get(&location).await?.filter(is_it) {
            return Ok(Some((location, live)));
        }
    }
    Ok(None)
}

/// The schemas of an API group that is built in. A CRD's may change, so its objects are held to none.
async fn schemas(context: &Context<'_>, Location { group, version, .. }: &Location) -> Result<Arc<Value>> {
    if group.trim_end_matches(".k8s.io").contains('.') && group != "rbac.authorization.k8s.io" {
        return Ok(Arc::default());
    }
    let path = if group.is_empty() { format!("api/{version}") } else { format!("apis/{group}/{version}") };
    let (memo, kubernetes) = (&context.job.schemas.openapi, &context.job.lease.cluster().version);
    let fetch = async |path: String, pointer| {
        let document = context.api().read(&path).await?;
        Ok(Arc::new(document.and_then(|mut it| it.pointer_mut(pointer).map(Value::take)).unwrap_or_default()))
    };
    // Version 3 has a document for each group, but older servers lack it.
    match kubernetes.minor {
        27.. => {
            memo.get(format!("{kubernetes} {path}"), fetch(format!("/openapi/v3/{path}"), "/components/schemas")).await
        }
        _ => memo.get(kubernetes.to_string(), fetch("/openapi/v2".into(), "/definitions")).await,
    }
}
