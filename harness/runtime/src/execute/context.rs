//! What stays the same throughout a run: the job, and its way to the cluster.

use std::sync::atomic::AtomicBool;

use serde_json::Value;
use tfconform_base::{Error, Result};
use tfconform_format::{
    object::{Location, ObjectRef},
    program::{Phase, Program},
    provider::Rendering,
    scenario::{Check, Scenario, namespace::Scopes},
};
use tokio::sync::watch;

use super::{Copier, Journal};
use crate::{
    charts::ChartServer,
    cluster::Api,
    recorder::{Actor, Recorder},
    sandbox::Lease,
    session::{Binaries, EngineChoice, ProviderBinary, ProviderChoice, Schemas},
};

/// One run to carry out.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub scenario: &'a Scenario,
    pub program: &'a Program,
    /// It has been prepared for the program.
    pub lease: &'a Lease,
    /// For a rehearsal whose folder names several clusters: those beside the first, each with its name.
    pub other_clusters: &'a [(String, Lease)],
    pub tested: &'a ProviderBinary,
    /// The releases that are named for the other providers.
    pub others: &'a [ProviderChoice],
    pub engine: &'a EngineChoice,
    pub copier: &'a Copier,
    pub binaries: &'a Binaries,
    pub schemas: &'a Schemas,
    /// The advisory checks that the command line makes count.
    pub checks: &'a [Check],
    /// `TF_REATTACH_PROVIDERS`, if the user has started the tested provider.
    pub attach: Option<&'a str>,
    pub journal: Option<&'a Journal>,
    /// It hears of each phase of a rehearsal as that begins.
    pub phase: &'a watch::Sender<Option<Phase>>,
}

pub struct Context<'a> {
    pub job: Job<'a>,
    pub recorder: Recorder,
    /// One for each of the job's other clusters.
    pub other_clusters: Vec<Context<'a>>,
    /// If the scenario has `charts`.
    pub charts: Option<ChartServer>,
    scopes: Scopes,
    /// Set when the server would answer a new provider otherwise: its kinds or their schemas have changed, the user
    /// has, or a fault is armed.
    pub caches_are_stale: AtomicBool,
}

impl<'a> Context<'a> {
    pub async fn new(job: Job<'a>) -> Result<Self> {
        let (mut scopes, lease) = (job.program.scopes.clone(), job.lease);
        // The user's cluster may serve kinds that the scenario does not install.
        for object in job.program.objects().filter(|_| lease.cluster().foreign).map(ObjectRef::of) {
            if lease.api().locate(&object, "any").await?.is_some_and(|location| location.namespace.is_none()) {
                scopes.add_cluster_scoped(object.group(), &object.kind);
            }
        }
        let recorder = Recorder::start(lease.api().relay(), lease.owner.gate()).await?;
        recorder.log().send_modify(|log| log.wire = job.journal.map(|_| Vec::new()));
        let mut other_clusters = Vec::new();
        for (_, lease) in job.other_clusters {
            other_clusters.push(Box::pin(Self::new(Job { lease, other_clusters: &[], journal: None, ..job })).await?);
        }
        if job.scenario.has_webhook() {
            // The webhook tells the run's requests by this name.
            let actor = Actor { name: format!("{}-admin", lease.namespace), is_admin: true, number: 0 };
            recorder.log().send_modify(|log| log.actor = Some(actor));
        }
        let charts = match job.scenario.has_charts() {
            true => Some(ChartServer::start(&lease.namespace).await?),
            false => None,
        };
        let context = Self { job, recorder, charts, other_clusters, scopes, caches_are_stale: AtomicBool::new(false) };
        if let Some(user) = &job.scenario.user {
            super::operations::act_as(&context, user).await?;
        }
        Ok(context)
    }

    /// This one, and those of the other clusters.
    pub fn clusters(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.other_clusters)
    }

    pub fn api(&self) -> &Api {
        self.job.lease.api()
    }

    pub fn rendering(&self) -> Rendering<'_> {
        let Job { scenario, tested, lease, attach, .. } = self.job;
        let (profile, namespace) = (&tested.choice.profile, &lease.namespace);
        Rendering { scenario, profile, scopes: &self.scopes, namespace, attached: attach.is_some() }
    }

    pub async fn locate(&self, object: &ObjectRef) -> Result<Location> {
        let location = self.api().locate(object, &self.job.lease.namespace).await?;
        location.ok_or_else(|| Error::Environment(not_served(&object.api_version, &object.kind)))
    }

    /// The live object and its place, if its kind is served and it exists.
    pub async fn find(&self, object: &ObjectRef) -> Result<Option<(Location, Value)>> {
        let Some(location) = self.api().locate(object, &self.job.lease.namespace).await? else { return Ok(None) };
        Ok(self.api().get(&location).await?.map(|live| (location, live)))
    }
}

pub fn not_served(api_version: &str, kind: &str) -> String {
    format!("the cluster does not serve {api_version} {kind}; check the spelling, or install its CRD with `crds:`")
}
