//! A scenario's `requires`, held against a cell and a cluster. Each function gives the first that is unmet.

use std::collections::BTreeSet;

use tfconform_base::version::{Range, Version};
use tfconform_format::scenario::{OneOrMany, Scenario, Step, Via};
use tfconform_judge::trace::{StepTrace, Trace};

use super::Cell;
use crate::{
    cluster::{Cluster, Nodes, Setup},
    session::Engine,
};

fn outside(what: &str, wanted: &Option<OneOrMany<Range>>, found: &Version) -> Option<String> {
    wanted.as_ref().filter(|ranges| !ranges.includes(found)).map(|ranges| format!("needs {what} {ranges}"))
}

/// Those that need no cluster to tell.
pub fn of_binaries(Cell { scenario, provider, engine, .. }: &Cell) -> Option<String> {
    let (requires, profile) = (&scenario.requires, &provider.profile);
    let adds_manifests = |step: &Step| matches!(step, Step::Configure(change) if !change.manifests.is_empty());
    let has_manifests = || !scenario.manifests.is_empty() || scenario.steps.iter().any(adds_manifests);
    let imports_by_block =
        scenario.steps.iter().any(|step| matches!(step, Step::Import(import) if import.via == Via::Block));
    let unmet = [
        Engine::too_old(engine.version()),
        scenario
            .required_provider()
            .filter(|source| !profile.is(source))
            .map(|source| format!("needs the provider {source}")),
        (profile.manifest.is_none() && has_manifests()).then(|| format!("{} cannot render manifests", profile.source)),
        outside(&profile.source, &requires.version, &provider.counts_as()),
        requires.engine.filter(|wanted| *wanted != engine.name()).map(|wanted| format!("needs the engine {wanted}")),
        outside("engine version", &requires.engine_version, engine.version()),
        (imports_by_block && *engine.version() < Version::new(1, 5, 0))
            .then(|| "an import block needs engine version 1.5".to_owned()),
    ];
    unmet.into_iter().flatten().next()
}

/// The cluster to start for a scenario, where there is a choice.
pub fn setup(scenario: &Scenario) -> Setup {
    let sets_module = |step: &Step| matches!(step, Step::Configure(change) if change.module.is_some());
    let is_for_module = scenario.module.is_some() || scenario.steps.iter().any(sets_module);
    Setup {
        has_controllers: scenario.requires.controllers != Some(false),
        is_for_module,
        calls_webhooks: !is_for_module || scenario.has_webhook(),
    }
}

pub fn of_cluster(scenario: &Scenario, cluster: &Cluster) -> Option<String> {
    let (controllers, nodes) = (scenario.requires.controllers, cluster.nodes);
    let simulates = scenario.all_steps().any(|step| matches!(step, Step::Simulate(_)));
    let needs = [
        (controllers == Some(true) && nodes != Nodes::Real, "needs a cluster that runs pods, such as --cluster kind"),
        (
            controllers == Some(false) && nodes != Nodes::None,
            "needs a cluster without controllers, such as --cluster local",
        ),
        (
            simulates && (nodes != Nodes::Simulated || cluster.foreign),
            "needs the simulated node of --cluster local or container",
        ),
        (
            scenario.has_webhook() && cluster.webhooks.is_none(),
            "needs the webhook of --cluster local, or of container on Linux",
        ),
    ];
    let unmet = needs.into_iter().find_map(|(is_unmet, need)| is_unmet.then(|| need.to_owned()));
    outside("Kubernetes", &scenario.requires.kubernetes, &cluster.version).or(unmet)
}

/// A note for each of a module's webhook configurations, which its cluster does not call.
pub fn uncalled_webhooks(trace: &Trace) -> BTreeSet<String> {
    let written = trace.steps.iter().flat_map(StepTrace::exchanges).filter(|write| write.wrote());
    let of_webhooks =
        written.map(|write| &write.location).filter(|place| place.plural.ends_with("webhookconfigurations"));
    of_webhooks.map(|place| format!("{place} has no server here, so its webhooks let every request through")).collect()
}
