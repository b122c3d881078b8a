//! Starting the node, telling it how to treat a run's objects, and asking whether it has kept up.

use std::{sync::Arc, time::Duration};

use k8s_openapi::api::core::v1::Pod;
use kube::{Api, Client, ResourceExt, api::ListParams};
use parking_lot::Mutex;
use tfconform_base::{Context, Error, Result};
use tfconform_format::scenario::Paces;
use tokio::task::JoinSet;

use super::{
    addresses, namespaces, pod_status, pods,
    reconcile::{Shared, control},
    registration, volumes,
};

/// A pod that waits longer than this for the node's first word shows that the node has fallen behind.
const LATE: Duration = Duration::from_secs(5);

/// Says whether a namespace is one of a run's.
pub type Scope = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// How much of a cluster is simulated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Duties {
    /// For kind, which has real nodes and volumes, but no load balancer.
    Addresses,
    /// What kind's node does, and the addresses.
    LikeKind,
    /// For a user's module, which is written for a cluster with other nodes, Secrets and storage classes. Every pod
    /// starts, and every claim gets a volume.
    Lenient,
}

/// It stops when this is dropped.
pub struct SimulatedNode {
    shared: Arc<Shared>,
    tasks: Mutex<JoinSet<()>>,
}

/// One run's say in what the node does. When it is dropped, the run's objects are treated as all others.
pub struct Simulation {
    shared: Arc<Shared>,
    run: String,
    scope: Scope,
}

impl SimulatedNode {
    pub async fn start(client: Client, duties: Duties) -> Result<Self> {
        if duties != Duties::Addresses {
            tokio::try_join!(registration::register(&client, duties), volumes::add_default_class(&client))
                .context("cannot add the simulated node to the cluster")?;
        }
        Ok(Self::run(client, duties))
    }

    /// Takes over from a node that has stopped, as after `--keep`.
    pub async fn resume(client: Client) -> Result<Self> {
        let duties = registration::duties(&client).await.context("cannot read the simulated node")?;
        Ok(Self::run(client, duties))
    }

    fn run(client: Client, duties: Duties) -> Self {
        let (shared, mut tasks) = (Arc::new(Shared::new(client, duties == Duties::Lenient)), JoinSet::new());
        tasks.spawn(control(shared.clone(), addresses::of_service));
        tasks.spawn(control(shared.clone(), addresses::of_ingress));
        if duties != Duties::Addresses {
            tasks.spawn(control(shared.clone(), pods::reconcile));
            tasks.spawn(control(shared.clone(), volumes::provision));
            tasks.spawn(control(shared.clone(), volumes::reclaim));
            tasks.spawn(control(shared.clone(), namespaces::finish_deletion));
        }
        Self { shared, tasks: Mutex::new(tasks) }
    }

    /// Why the node has stopped, if it has.
    pub fn post_mortem(&self) -> Option<String> {
        if let Some(ended) = self.tasks.lock().try_join_next() {
            self.shared.die(ended.map_or_else(|error| error.to_string(), |()| "a watch has ended".into()));
        }
        self.shared.cause_of_death.get().map(|cause| format!("the simulated node stopped: {cause}"))
    }

    pub fn simulation(&self, run: &str, scope: Scope) -> Simulation {
        Simulation { shared: self.shared.clone(), run: run.to_owned(), scope }
    }
}

impl Simulation {
    pub fn paces(&self) -> Paces {
        self.shared.runs.borrow().get(&self.run).map(|(_, paces)| *paces).unwrap_or_default()
    }

    pub fn set(&self, paces: Paces) {
        self.shared.runs.send_modify(|runs| drop(runs.insert(self.run.clone(), (self.scope.clone(), paces))));
    }

    /// An error if the node was late for one of the run's objects, or could not write to it.
    pub async fn health(&self) -> Result<()> {
        if let Some(trouble) = self.shared.trouble_in(&self.scope) {
            return Err(Error::Environment(trouble));
        }
        let on_node = ListParams::default().fields(&format!("spec.nodeName={}", registration::NAME));
        let pods = Api::<Pod>::all(self.shared.client.clone()).list(&on_node).await.context("cannot list the pods")?;
        let is_ours = |pod: &&Pod| pod.namespace().is_some_and(|namespace| (self.scope)(&namespace));
        match pods.iter().filter(is_ours).find(|pod| pod_status::wait_for_node(pod).is_some_and(|wait| wait > LATE)) {
            None => Ok(()),
            Some(pod) => Err(Error::Environment(format!(
                "the simulated node fell behind: the pod {} waited for it for over {} s. Try fewer --jobs",
                pod.name_any(),
                LATE.as_secs()
            ))),
        }
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.shared.runs.send_if_modified(|runs| runs.remove(&self.run).is_some());
    }
}
