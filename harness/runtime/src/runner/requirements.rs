//! A scenario's `requires`, held against a cell and a cluster. Each function gives the first that is unmet.

use tfconform_base::version::{Range, Version};
use tfconform_format::scenario::{OneOrMany, Requires, Step, Via};

use super::Cell;
use crate::{cluster::Cluster, session::Engine};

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

pub fn of_cluster(requires: &Requires, cluster: &Cluster) -> Option<String> {
    outside("Kubernetes", &requires.kubernetes, &cluster.version).or(
        match (requires.controllers, cluster.controllers) {
            (Some(true), false) => Some("needs a cluster with controllers, such as --cluster kind".into()),
            (Some(false), true) => Some("needs a cluster without controllers, such as --cluster local".into()),
            _ => None,
        },
    )
}
