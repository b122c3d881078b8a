//! One run's part of a shared cluster.

use std::{sync::Arc, time::Duration};

use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};
use tfconform_base::Result;
use tfconform_format::{
    object::Location,
    program::Program,
    scenario::{Crd, Paces},
};

use super::{
    FixedNames, Owner, SharedCluster,
    created_objects::Removal,
    name_locks::Lock,
    owner::{LABEL, on_record},
};
use crate::{
    cluster::{Api, Cluster, Nodes, Patch, crds},
    node::{Scope, Simulation},
    webhook::Registration,
};

const TERMINATING_LIMIT: Duration = Duration::from_secs(120);

/// A new namespace, with a program's CRDs served and its fixed names to itself. End it with [`Lease::release`].
pub struct Lease {
    pub shared: Arc<SharedCluster>,
    pub namespace: String,
    pub owner: Owner,
    /// If the harness plays the cluster's node.
    pub simulation: Option<Simulation>,
    /// If the API server can call the harness.
    pub webhooks: Option<Registration>,
    lock: Lock,
}

impl Lease {
    /// Waits until the program's fixed names are free. [`Lease::prepare`] comes next.
    pub async fn reserve(shared: Arc<SharedCluster>, program: &Program) -> Self {
        let (lock, owner) = (shared.locks.acquire(FixedNames::of(program)).await, Owner::new(shared.clone()));
        let (id, fixed, created) = (owner.id.clone(), lock.fixed.clone(), shared.created.clone());
        let scope: Scope = Arc::new(move |name| {
            fixed.is_open
                || name.contains(&id)
                || fixed.names.contains_key(name)
                || created.is_of(&id, &Location::namespace(name))
        });
        let node = shared.cluster.simulator.as_ref().filter(|_| shared.cluster.nodes == Nodes::Simulated);
        let simulation = node.map(|node| node.simulation(&owner.id, scope.clone()));
        let webhooks = shared.cluster.webhooks.as_ref().map(|server| server.register(&owner.id, scope));
        Self { shared, namespace: owner.id.clone(), owner, webhooks, simulation, lock }
    }

    /// Whether a `simulate` step keeps something from being ready at once.
    pub fn holds_back(&self) -> bool {
        self.simulation.as_ref().is_some_and(|simulation| simulation.paces() != Paces::default())
    }

    pub fn cluster(&self) -> &Cluster {
        &self.shared.cluster
    }

    pub fn api(&self) -> &Api {
        &self.shared.cluster.api
    }

    pub fn fixed(&self) -> &FixedNames {
        &self.lock.fixed
    }

    pub async fn prepare(&self, program: &Program) -> Result<()> {
        self.owner.make_namespace(&self.namespace).await?;
        let (names, mut installed) = (&self.fixed().names, self.shared.installed.lock().await);
        let unwanted = installed.keys().filter(|name| self.fixed().is_open && !names.contains_key(*name));
        let unwanted: Vec<(String, Option<String>)> = unwanted.map(|name| (name.clone(), None)).collect();
        for (name, wanted) in names.iter().chain(unwanted.iter().map(|(name, wanted)| (name, wanted))) {
            if wanted.is_none() || installed.get(name) != wanted.as_ref() {
                // What earlier runs left under this name: another version of the CRD, or objects that were kept.
                let is_in_the_way = |location: &Location| location.namespace.as_ref().unwrap_or(&location.name) == name;
                self.shared.created.remove(Removal::Finish, |entry| is_in_the_way(&entry.location)).await?;
                installed.remove(name);
            }
        }
        let missing: Vec<&Crd> = program.crds.iter().filter(|crd| !installed.contains_key(&crd.name)).collect();
        self.install(&missing).await?;
        let shareable = missing.iter().filter(|crd| names[&crd.name].is_some());
        installed.extend(shareable.map(|crd| (crd.name.clone(), crd.digest.clone())));
        drop(installed);

        if self.cluster().foreign && self.cluster().cleans_up {
            self.await_old_namespaces().await?;
        }
        for name in &self.fixed().namespaces {
            if self.api().get(&Location::namespace(name)).await?.is_none() {
                self.owner.make_namespace(name).await?;
            }
        }
        Ok(())
    }

    /// An earlier invocation does not wait for its namespaces to go, and one of them may have a name that we need.
    async fn await_old_namespaces(&self) -> Result<()> {
        for name in self.fixed().names.keys() {
            let is_settled = || async {
                let live = self.api().get(&Location::namespace(name)).await?;
                Ok(live.is_none_or(|live| live["status"]["phase"] != "Terminating"))
            };
            Api::wait(TERMINATING_LIMIT, &format!("the Terminating namespace {name} did not go"), is_settled).await?;
        }
        Ok(())
    }

    /// Installs or replaces CRDs whose names are locked, and waits until they are served.
    pub async fn install(&self, crds: &[&Crd]) -> Result<()> {
        // Each must be on record before an error ends the run.
        join_all(crds.iter().map(|crd| self.install_one(crd))).await.into_iter().collect()
    }

    async fn install_one(&self, crd: &Crd) -> Result<()> {
        let location = Location::crd(&crd.name);
        match self.shared.created.admit(&location).await {
            Ok(()) => {
                let (api, mut object) = (self.api().clone(), crd.object.clone());
                if self.cluster().foreign {
                    json_patch::merge(&mut object, &json!({"metadata": {"labels": {LABEL: "tfconform"}}}));
                }
                on_record(&self.shared.created, None, location, async move { crds::put(&api, &object).await }).await?;
            }
            Err(_) if self.is_installed_as(&location, &crd.object).await? => {}
            Err(refusal) => return Err(refusal),
        }
        crds::await_served(self.api(), &crd.object).await
    }

    /// The server fills in defaults, so it is asked what our definition would come to.
    async fn is_installed_as(&self, location: &Location, crd: &Value) -> Result<bool> {
        let patch = json!([{"op": "replace", "path": "/spec", "value": crd["spec"]}]);
        let (live, ours) =
            (self.api().get(location).await?, self.api().dry_run(location, Patch::Json, &patch, "tfconform").await?);
        Ok(matches!((live, ours), (Some(live), Ok(ours)) if live["spec"] == ours["spec"]))
    }

    /// Removes what the run created.
    pub async fn release(self) -> Result<()> {
        // A webhook that denies would keep us from removing a finalizer.
        drop(self.webhooks);
        let (created, owner) = (&self.shared.created, Some(self.owner.id.clone()));
        // The next run may need a fixed name at once. Nothing waits for the run's own namespace.
        let is_own =
            |location: &Location| location.namespace.as_ref().unwrap_or(&location.name).contains(&self.namespace);
        created.remove(Removal::Finish, |entry| entry.owner == owner && !is_own(&entry.location)).await?;
        if !self.shared.cluster.foreign && self.shared.cluster.nodes != Nodes::Real {
            // It is about to be empty, and deleting it would take a hundred requests of the namespace controller.
            created.forget(&Location::namespace(&self.namespace));
        }
        created.remove(Removal::Begin, |entry| entry.owner == owner).await?;
        // No other run can use a CRD that this one has changed, but each provider would read it.
        let changed = self.lock.fixed.names.iter().filter(|(_, shared)| shared.is_none()).map(|(name, _)| async {
            created.remove(Removal::Finish, |entry| entry.location.is_crd() && entry.location.name == *name).await
        });
        try_join_all(Vec::from_iter(changed)).await.map(drop)
    }
}
