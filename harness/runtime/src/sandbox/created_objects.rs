//! What the harness and its providers have created on a cluster: all that they may change there, and must remove.

use std::time::Duration;

use k8s_openapi::api::core::v1::Namespace;
use kube::api::{ObjectMeta, PostParams};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tfconform_base::{Context, Error, Result, json::items};
use tfconform_format::object::{Location, Refusal};
use tokio::sync::watch;

use crate::cluster::{Api, Patch, ask, crds};

const GONE_LIMIT: Duration = Duration::from_secs(120);
const WRITE_LIMIT: Duration = Duration::from_secs(15);

#[derive(Debug, Clone)]
pub struct Entry {
    /// The id of the [`super::Owner`] that made it. CRDs that runs share have none.
    pub owner: Option<String>,
    pub location: Location,
    uid: String,
    /// Those that a scenario's step or configuration put on this object.
    finalizers: Vec<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Removal {
    /// Deletes, and does not wait.
    Begin,
    /// Waits until the names are free.
    Finish,
}

/// Held by whatever may have a write on its way to the server.
pub type Writer = watch::Receiver<()>;

pub struct CreatedObjects {
    api: Api,
    foreign: bool,
    cleans_up: bool,
    entries: Mutex<Vec<Entry>>,
    /// It has a receiver for each [`Writer`].
    writers: watch::Sender<()>,
}

impl CreatedObjects {
    pub fn new(cluster: &crate::cluster::Cluster) -> Self {
        let (entries, writers) = Default::default();
        Self { api: cluster.api.clone(), foreign: cluster.foreign, cleans_up: cluster.cleans_up, entries, writers }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock()
    }

    /// An object that is on record already keeps its owner.
    pub fn record(&self, owner: Option<&str>, location: Location, uid: &str) {
        let mut entries = self.entries();
        if !entries.iter().any(|entry| entry.uid == uid) {
            let owner = owner.map(str::to_owned);
            entries.push(Entry { owner, location, uid: uid.to_owned(), finalizers: Vec::new() });
        }
    }

    /// Whether this owner has created the object.
    pub fn is_of(&self, owner: &str, object: &Location) -> bool {
        self.entries().iter().any(|entry| entry.owner.as_deref() == Some(owner) && entry.location.same_object(object))
    }

    pub fn writer(&self) -> Writer {
        self.writers.subscribe()
    }

    /// Waits until the writes that an interrupt cut off have been answered, and so are on record.
    pub async fn settle(&self) {
        let _ = tokio::time::timeout(WRITE_LIMIT, self.writers.closed()).await;
    }

    pub fn note_finalizers(&self, uid: &str, finalizers: &[Value]) {
        if let Some(entry) = self.entries().iter_mut().find(|entry| !finalizers.is_empty() && entry.uid == uid) {
            entry.finalizers.extend_from_slice(finalizers);
        }
    }

    /// A scenario's own finalizer has no controller, and would hold its object for ever. On the user's cluster any
    /// other may stand for a cloud's load balancer or disk, which its controller has yet to free.
    fn may_drop(&self, finalizer: &Value, own: &[Value]) -> bool {
        !self.foreign || own.contains(finalizer) || (!self.cleans_up && is_built_in_finalizer(finalizer))
    }

    /// Whether the object is not there, or is the very one that we created: another may have taken its name since.
    async fn is_absent_or_ours(&self, target: &Location) -> Result<bool> {
        let Some(live) = self.api.get(&target.with_subresource(None)).await? else { return Ok(true) };
        Ok(self.entries().iter().any(|entry| live["metadata"]["uid"] == entry.uid))
    }

    /// On the user's cluster, refuses a change to anything that is there, unless it or its namespace is ours.
    pub async fn admit(&self, target: &Location) -> Result<()> {
        if !self.foreign {
            return Ok(());
        }
        for place in target.namespace.as_deref().map(Location::namespace).iter().chain([target]) {
            if self.is_absent_or_ours(place).await? {
                return Ok(());
            }
        }
        let place =
            target.namespace.as_ref().map(|namespace| format!(" in the namespace {namespace}")).unwrap_or_default();
        Err(Error::Environment(format!(
            "refusing to change {target}{place}, which tfconform did not create; run this scenario on another kind of cluster"
        )))
    }

    /// Removes the chosen entries' objects, the newest first. An entry stays until its object has gone, so that an
    /// interrupted removal can be taken up again.
    pub async fn remove(&self, removal: Removal, chosen: impl Fn(&Entry) -> bool) -> Result<()> {
        let entries: Vec<Entry> = self.entries().iter().rev().filter(|entry| chosen(entry)).cloned().collect();
        let mut result = Ok(());
        for entry in entries {
            match self.remove_one(&entry, removal).await {
                Ok(()) => self.entries().retain(|other| other.uid != entry.uid),
                // Each of the rest would take as long to fail.
                Err(error) if self.api.ready().await.is_err() => return Err(error),
                Err(error) => result = result.and(Err(error)),
            }
        }
        result
    }

    async fn remove_one(&self, entry @ Entry { location, uid, .. }: &Entry, removal: Removal) -> Result<()> {
        let live = || self.live(location, uid);
        if location.is_crd() {
            return if live().await?.is_some() { crds::remove(&self.api, &location.name).await } else { Ok(()) };
        }
        let object = match self.api.delete(location, Some(uid)).await? {
            // It has gone, or another has its name, or it is on its way.
            Err(Refusal { code: 404 | 409, .. }) => return Ok(()),
            answer => answer.context(format!("cannot remove {location}"))?,
        };
        self.drop_finalizers(entry, object).await?;
        if removal == Removal::Begin {
            return Ok(());
        }
        if location.is_namespace() && !self.cleans_up {
            let metadata =
                ObjectMeta { name: Some(location.name.clone()), uid: Some(uid.clone()), ..Default::default() };
            let (namespaces, options) = (kube::Api::<Namespace>::all(self.api.client()), PostParams::default());
            let finalized = Namespace { metadata, ..Namespace::default() };
            let request = namespaces.replace_subresource("finalize", &location.name, &options, &finalized);
            let _ = ask("a namespace's end", request).await?;
        }
        Api::wait(GONE_LIMIT, &format!("{location} did not go"), || async { Ok(live().await?.is_none()) }).await
    }

    async fn drop_finalizers(&self, entry: &Entry, mut object: Value) -> Result<()> {
        loop {
            let about = &object["metadata"];
            let (dropped, kept): (Vec<_>, Vec<_>) =
                items(&about["finalizers"]).iter().partition(|name| self.may_drop(name, &entry.finalizers));
            if dropped.is_empty() {
                return Ok(());
            }
            let patch = json!({"metadata": {"resourceVersion": about["resourceVersion"], "finalizers": kept}});
            let answer = self.api.patch(&entry.location, Patch::Merge, &patch, "tfconform").await?;
            let Err(Refusal { code: 409, .. }) = answer else { return Ok(()) };
            // A controller wrote in between.
            object = self.live(&entry.location, &entry.uid).await?.unwrap_or_default();
        }
    }

    /// The object, unless it has gone or another has its name.
    async fn live(&self, location: &Location, uid: &str) -> Result<Option<Value>> {
        Ok(self.api.get(location).await?.filter(|object| object["metadata"]["uid"] == uid))
    }

    /// What is still on record.
    pub fn remaining(&self) -> Vec<Location> {
        self.entries().iter().map(|entry| entry.location.clone()).collect()
    }

    /// Drops an entry and leaves its object.
    pub fn forget(&self, location: &Location) {
        self.entries().retain(|entry| entry.location != *location);
    }
}

/// Whether Kubernetes' own controllers clear it.
pub fn is_built_in_finalizer(finalizer: &Value) -> bool {
    let names =
        ["orphan", "foregroundDeletion", "kubernetes", "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"];
    names.iter().any(|name| finalizer == name)
}
