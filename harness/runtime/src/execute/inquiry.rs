//! After a failure: rules out what else could have caused it, and gathers what explains it.

use regex::regex;
use tfconform_base::Result;
use tfconform_format::{
    object::{Location, ObjectRef},
    program::Configuration,
    scenario::Crd,
};
use tfconform_judge::trace::{Exchange, ManifestWrite, Obstacle, StepTrace, Verb};

use super::{
    context::{Context, not_served},
    driver::Driver,
    dry_runs::is_to,
    execution::StepResult,
    waiting,
};
use crate::{
    cluster::{EGRESS_SOCKET, Patch},
    session::Session,
};

pub async fn inquire(driver: &Driver<'_, '_>, configuration: &Configuration, step: &mut StepTrace) -> StepResult {
    let context = driver.context;
    context.api().ready().await?;
    context.recorder.health()?;
    if !step.obstacles.is_empty() {
        return Ok(());
    }
    let exchanges: Vec<Exchange> = step.exchanges().cloned().collect();
    let errors: Vec<String> = step.works().flat_map(|work| &work.reply.errors).map(ToString::to_string).collect();

    let files = || step.works().flat_map(|work| &work.reply.errors).filter_map(|error| error.range.as_ref());
    let copies = driver.modules.copies();
    let missing =
        copies.last().and_then(|prepared| prepared.copy.survey.missing(files().map(|range| &*range.filename)));
    let mut cause = missing.map(|missing| tfconform_format::module::CopyError::Missing(missing).to_string());
    if cause.is_none() && context.job.lease.cluster().foreign {
        // The refusals that a limited user meets are what its scenario is about.
        let is_limited = context.recorder.log().borrow().actor.is_some();
        cause =
            exchanges.iter().find_map(|exchange| policy(exchange, is_limited)).or_else(|| taken_name(context, &errors));
    }
    if cause.is_none() && context.job.scenario.requires.controllers == Some(true) {
        cause = waiting::stuck_pod(context, &context.job.lease.namespace).await?;
    }
    if cause.is_none() && !errors.is_empty() {
        cause =
            missing_kind(context, configuration, step, &errors).await?.or_else(|| missing_namespace(&exchanges, step));
    }
    if let Some(cause) = cause.or_else(|| own_refusal(context)).or_else(|| exchanges.iter().find_map(missing_server)) {
        return Err(Obstacle::Broken(cause));
    }
    if step.works().any(|work| work.reply.failed())
        && let Some(obstacle) = waiting::obstacle(context, &exchanges).await?
    {
        return Err(obstacle);
    }
    step.manifest_writes = manifest_writes(context, configuration, &exchanges).await?;
    Ok(())
}

/// Reads the protobuf that the providers have sent. That takes a search of their binaries, so it waits for a need.
pub async fn decode<'e>(
    context: &Context<'_>,
    session: &Session<'_>,
    exchanges: impl Iterator<Item = &'e mut Exchange>,
) {
    for exchange in exchanges.filter(|exchange| exchange.decoded.is_none()) {
        for provider in session.providers() {
            let Some(sent) = exchange.protobuf.as_ref().filter(|_| exchange.decoded.is_none()) else { break };
            exchange.decoded = context.job.schemas.messages(provider).await.decode(sent);
        }
    }
}

/// A refusal by the permissions, quotas or admission rules that the cluster's owner has set up.
fn policy(exchange: &Exchange, is_limited: bool) -> Option<String> {
    let refusal = exchange.refusal.as_ref().filter(|_| !exchange.injected)?;
    let by_admission = ["admission webhook", "failed calling webhook", "ValidatingAdmissionPolicy"];
    let is_of_own_user = is_limited && !refusal.message.contains("cannot impersonate");
    ((matches!(refusal.code, 401 | 403) && !is_of_own_user)
        || by_admission.iter().any(|words| refusal.message.contains(words)))
    .then(|| {
        format!(
            "the cluster's own rules refused a request for {} ({}); use other credentials or another kind of cluster",
            exchange.location, refusal.message
        )
    })
}

/// A provider looks before it creates, so the recorder never hears of this clash.
fn taken_name(context: &Context<'_>, errors: &[String]) -> Option<String> {
    let names = &context.job.lease.fixed().names;
    let mut clashes = errors.iter().flat_map(|text| text.lines()).filter(|line| line.contains("already exists"));
    let clash = clashes.find(|line| names.keys().any(|name| line.contains(name)))?.trim();
    Some(format!(
        "the cluster already has an object that the scenario creates ({clash}); run it on another kind of cluster"
    ))
}

/// A refusal that came from the harness, and that the scenario did not ask for.
fn own_refusal(context: &Context<'_>) -> Option<String> {
    let of_recorder = context.recorder.log().borrow().refused_credentials.then_some(
        "the harness refused the provider's credentials; it takes the run's own, and the token of a ServiceAccount that \
         the run made",
    );
    of_recorder.map(str::to_owned).or_else(|| context.job.lease.webhooks.as_ref()?.hooks().mistake.clone())
}

/// A webhook or an APIService that the configuration registers has no server on a cluster that runs no pods.
fn missing_server(exchange: &Exchange) -> Option<String> {
    let refusal = exchange.refusal.as_ref().filter(|refusal| refusal.message.contains(EGRESS_SOCKET))?;
    Some(format!("a request for {} needs a webhook, which has no server here ({})", exchange.location, refusal.message))
}

/// A kind that the configuration uses, that the cluster lacks, and that no part of the scenario defines.
async fn missing_kind(
    context: &Context<'_>,
    configuration: &Configuration,
    step: &StepTrace,
    errors: &[String],
) -> Result<Option<String>> {
    // How Kubernetes' client library names a kind that the server lacks.
    let no_match = regex!(r#"no matches for kind "(\w+)" in version "([^"]+)""#);
    let program = context.job.program;
    let written = configuration
        .sources()
        .flat_map(|source| source.outline.objects())
        .filter(|object| object["metadata"].is_object());
    let written = configuration.manifests.values().map(AsRef::as_ref).chain(written).map(ObjectRef::of);
    let named = errors.iter().filter_map(|text| no_match.captures(text));
    let named = named.map(|found| ObjectRef::of(&serde_json::json!({"kind": found[1], "apiVersion": found[2]})));
    let is_defined = |object: &ObjectRef| {
        let mut crds = program.crds.iter().chain(program.later_crds()).map(|crd| &crd.object).chain(program.objects());
        crds.any(|crd| crd["spec"]["names"]["kind"] == *object.kind && crd["spec"]["group"] == object.group())
            || step.files.values().any(|text| text.contains(Crd::KIND) && text.contains(&object.kind))
    };
    let is_written = |object: &ObjectRef| {
        !object.api_version.is_empty() && step.files.values().any(|text| text.contains(&object.api_version))
    };
    let suspects: Vec<ObjectRef> =
        written.chain(named).filter(|object| is_written(object) && !is_defined(object)).collect();
    for object in suspects {
        if context.api().locate(&object, "any").await?.is_none() {
            return Ok(Some(not_served(&object.api_version, &object.kind)));
        }
    }
    Ok(None)
}

/// A namespace that the configuration names, and that was not there for its object.
fn missing_namespace(exchanges: &[Exchange], step: &StepTrace) -> Option<String> {
    exchanges.iter().filter(|write| !write.injected).find_map(|Exchange { location, refusal, .. }| {
        let (namespace, refusal) = (location.namespace.as_ref()?, refusal.as_ref()?);
        let was_deleted = exchanges
            .iter()
            .any(|write| write.location.same_object(&Location::namespace(namespace)) && write.verb == Verb::Delete);
        (refusal.message == format!("namespaces \"{namespace}\" not found") && !was_deleted && step.work.is_some())
            .then(|| format!("{location} is to be in the namespace {namespace}, which nothing creates before it"))
    })
}

/// For each manifest, the last write of it that was refused or, if none was, the last that was made.
async fn manifest_writes(
    context: &Context<'_>,
    configuration: &Configuration,
    exchanges: &[Exchange],
) -> Result<Vec<ManifestWrite>> {
    let (rendering, mut found) = (context.rendering(), Vec::new());
    for (name, manifest) in &configuration.manifests {
        let manifest = rendering.object(manifest);
        let Some(location) = context.api().locate(&ObjectRef::of(&manifest), rendering.namespace).await? else {
            continue;
        };
        let is_whole = |write: &&Exchange| {
            matches!(write.verb, Verb::Apply | Verb::Create | Verb::Update) && write.body.is_object() && !write.injected
        };
        let mut writes = exchanges.iter().filter(|write| is_to(write, &location)).filter(is_whole);
        let Some(write) =
            writes.clone().rfind(|write| write.refusal.is_some()).or(writes.rfind(|write| !write.dry_run))
        else {
            continue;
        };
        let plain_refusal = match (&write.refusal, write.verb) {
            (Some(_), Verb::Apply) => {
                let apply = Patch::Apply { force: write.force };
                context.api().dry_run(&location, apply, &manifest, &write.manager).await?.err()
            }
            _ => None,
        };
        let (name, address, body, refusal) =
            (name.clone(), rendering.address(name), write.body.clone(), write.refusal.clone());
        found.push(ManifestWrite { name, address, manifest, body, refusal, plain_refusal });
    }
    Ok(found)
}
