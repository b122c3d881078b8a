//! A cluster that runs share, and each run's lease on a part of it.

mod alibi;

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{
    claims::{Claims, Grant, Registry},
    ledger::{Ledger, Writer},
};
use crate::{
    cluster::{Api, Cluster, Patch},
    error::{Context, Error, Result},
    object::Location,
    recorder::Gate,
    scenario::{Crd, Scenario, namespace::Scopes},
};

const LABEL: &str = "app.kubernetes.io/managed-by";
const ACCOUNT_LIMIT: Duration = Duration::from_secs(60);
const TERMINATING_LIMIT: Duration = Duration::from_secs(120);

pub struct Stage {
    pub cluster: Cluster,
    ledger: Arc<Ledger>,
    claims: Registry,
    /// The digest of each CRD that is as a file has it. CRDs stay between runs, until one needs the name otherwise.
    installed: Mutex<HashMap<String, String>>,
}

/// A new namespace, with a scenario's CRDs served and its fixed names to itself. End it with [`Lease::release`].
pub struct Lease {
    pub stage: Arc<Stage>,
    pub namespace: String,
    grant: Grant,
}

impl Stage {
    pub fn new(cluster: Cluster) -> Self {
        Self {
            ledger: Arc::new(Ledger::new(&cluster)),
            cluster,
            claims: Registry::default(),
            installed: Mutex::default(),
        }
    }

    /// Waits for the scenario's turn. [`Lease::prepare`] comes next.
    pub async fn reserve(self: Arc<Self>, scenario: &Scenario) -> Lease {
        let grant = self.claims.acquire(Claims::of(scenario, &Scopes::of(scenario))).await;
        Lease { stage: self, namespace: format!("tfconform-{}", &crate::tls::token()[..10]), grant }
    }

    /// Removes all that is left of ours. Only the user's cluster needs that, since any other is about to go.
    pub async fn clear(&self) -> Result<()> {
        if !self.cluster.foreign {
            return Ok(());
        }
        self.ledger.settle().await;
        self.ledger.remove(false, |_| true).await.map_err(|error| {
            let left: Vec<String> = self.ledger.remaining().iter().map(Location::path).collect();
            Error::Environment(format!("{error}. Delete these by hand: {}", left.join(" ")))
        })
    }
}

impl Lease {
    pub fn api(&self) -> &Api {
        &self.stage.cluster.api
    }

    pub(super) async fn prepare(&self, scenario: &Scenario) -> Result<()> {
        self.stage.ledger.note_scenario(scenario);
        self.make_namespace(&self.namespace).await?;
        let mut installed = self.stage.installed.lock().await;
        for (name, wanted) in &self.grant.claims.names {
            if wanted.is_none() || installed.get(name) != wanted.as_ref() {
                // What earlier runs left under this name: another version of the CRD, or objects that were kept.
                let is_in_the_way = |location: &Location| location.namespace.as_ref().unwrap_or(&location.name) == name;
                self.stage.ledger.remove(true, |entry| is_in_the_way(&entry.location)).await?;
                installed.remove(name);
            }
        }
        let missing: Vec<&Crd> =
            scenario.crds_at(&scenario.crds).filter(|crd| !installed.contains_key(&crd.name)).collect();
        self.install(&missing).await?;
        installed.extend(
            missing
                .iter()
                .filter(|crd| self.grant.claims.names[&crd.name].is_some())
                .map(|crd| (crd.name.clone(), crd.digest.clone())),
        );
        drop(installed);

        if self.stage.cluster.foreign && self.stage.cluster.cleans_up {
            self.await_old_namespaces().await?;
        }
        for name in &self.grant.claims.namespaces {
            if self.api().get(&Location::namespace(name)).await?.is_none() {
                self.make_namespace(name).await?;
            }
        }
        Ok(())
    }

    /// An earlier invocation does not wait for its namespaces to go, and one of them may have a name that we need.
    async fn await_old_namespaces(&self) -> Result<()> {
        for name in self.grant.claims.names.keys() {
            let is_settled = || async {
                let live = self.api().get(&Location::namespace(name)).await?;
                Ok(live.is_none_or(|live| live["status"]["phase"] != "Terminating"))
            };
            Api::wait(TERMINATING_LIMIT, &format!("the Terminating namespace {name} did not go"), is_settled).await?;
        }
        Ok(())
    }

    /// Installs or replaces CRDs that the scenario has claimed, and waits until they are served.
    pub(super) async fn install(&self, crds: &[&Crd]) -> Result<()> {
        for crd in crds {
            let location = Location::crd(&crd.name);
            if let Err(refusal) = self.admit(&location).await {
                if self.is_installed_as(&location, &crd.object).await? {
                    continue;
                }
                return Err(refusal);
            }
            let mut object = crd.object.clone();
            if self.stage.cluster.foreign {
                json_patch::merge(&mut object, &json!({"metadata": {"labels": {LABEL: "tfconform"}}}));
            }
            let api = self.api().clone();
            self.on_record(None, location, async move { api.put_crd(&object).await }).await?;
        }
        for crd in crds {
            self.api().await_crd(&crd.object).await?;
        }
        Ok(())
    }

    /// The server fills in defaults, so it is asked what our definition would come to.
    async fn is_installed_as(&self, location: &Location, crd: &Value) -> Result<bool> {
        let patch = json!([{"op": "replace", "path": "/spec", "value": crd["spec"]}]);
        let (live, ours) =
            (self.api().get(location).await?, self.api().dry_run(location, Patch::Json, &patch, "tfconform").await?);
        Ok(matches!((live, ours), (Some(live), Ok(ours)) if live["spec"] == ours["spec"]))
    }

    async fn make_namespace(&self, name: &str) -> Result<()> {
        let location = Location::namespace(name);
        let object = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {LABEL: "tfconform"}}});
        self.create(
            &location,
            object,
            "tfconform",
            "cannot create a namespace, which each run needs; use credentials that may".into(),
        )
        .await?;
        if self.stage.cluster.controllers {
            let account = format!("/api/v1/namespaces/{name}/serviceaccounts/default");
            let what = "the namespace's default ServiceAccount did not appear";
            Api::wait(ACCOUNT_LIMIT, what, || async { Ok(self.api().read(&account).await?.is_some()) }).await?;
        }
        Ok(())
    }

    /// Creates an object that is removed with the run. A refusal is an error that starts with `refused`.
    pub async fn create(&self, location: &Location, object: Value, manager: &str, refused: String) -> Result<Value> {
        let (api, target, manager) = (self.api().clone(), location.clone(), manager.to_owned());
        let write = async move { api.create(&target, &object, &manager).await?.context(refused) };
        self.on_record(Some(self.namespace.clone()), location.clone(), write).await
    }

    /// Runs a write in a task of its own. An interrupt would drop our future, but the server would still carry it out.
    async fn on_record(
        &self,
        owner: Option<String>,
        location: Location,
        write: impl Future<Output = Result<Value>> + Send + 'static,
    ) -> Result<Value> {
        let (ledger, writer) = (self.stage.ledger.clone(), self.stage.ledger.writer());
        let task = tokio::spawn(async move {
            let _writer = writer;
            let object = write.await?;
            ledger.record(owner.as_deref(), location, object["metadata"]["uid"].as_str().unwrap_or_default());
            Ok(object)
        });
        task.await.context("a write to the cluster broke off")?
    }

    /// What the run's recorder asks before it lets a write through.
    pub(super) fn gate(&self) -> Arc<dyn Gate> {
        let ledger = self.stage.ledger.clone();
        Arc::new(RunGate { _writer: ledger.writer(), ledger, owner: self.namespace.clone() })
    }

    pub async fn admit(&self, target: &Location) -> Result<()> {
        self.stage.ledger.admit(target).await
    }

    /// Notes an object that was made in this run, so that it is removed with it.
    pub fn created(&self, location: Location, uid: &str) {
        self.stage.ledger.record(Some(&self.namespace), location, uid);
    }

    /// Removes what the run created.
    pub async fn release(self) -> Result<()> {
        let (ledger, cluster, own) = (&self.stage.ledger, &self.stage.cluster, Location::namespace(&self.namespace));
        let owner = Some(self.namespace.clone());
        // The next run may need a fixed name at once. Nothing waits for the run's own namespace.
        let is_own =
            |location: &Location| location.namespace.as_ref().unwrap_or(&location.name).contains(&self.namespace);
        ledger.remove(true, |entry| entry.owner == owner && !is_own(&entry.location)).await?;
        if !cluster.foreign && !cluster.controllers {
            // It is about to be empty, and deleting it would take a hundred requests of the namespace controller.
            ledger.forget(&own);
        }
        ledger.remove(false, |entry| entry.owner == owner).await
    }
}

struct RunGate {
    ledger: Arc<Ledger>,
    owner: String,
    /// The recorder holds its gate until the last write that it passed on has been answered.
    _writer: Writer,
}

impl Gate for RunGate {
    fn admit<'a>(&'a self, target: &'a Location) -> BoxFuture<'a, Result<()>> {
        self.ledger.admit(target).boxed()
    }

    fn created(&self, location: Location, uid: &str) {
        self.ledger.record(Some(&self.owner), location, uid);
    }
}
