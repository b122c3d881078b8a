//! What the harness and its providers have created on a cluster: all that they may change there, and must remove.

use std::{sync::Mutex, time::Duration};

use serde_json::json;

use crate::{
    cluster::{Api, Patch},
    error::{Context, Error, Result},
    json::items,
    object::{Location, Refusal},
};

const GONE_LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone)]
pub struct Entry {
    /// The namespace of the run that made it. CRDs that runs share have none.
    pub owner: Option<String>,
    pub location: Location,
    uid: String,
}

pub struct Ledger {
    api: Api,
    foreign: bool,
    cleans_up: bool,
    entries: Mutex<Vec<Entry>>,
}

impl Ledger {
    pub fn new(cluster: &crate::cluster::Cluster) -> Self {
        Self {
            api: cluster.api.clone(),
            foreign: cluster.foreign,
            cleans_up: cluster.cleans_up,
            entries: Mutex::default(),
        }
    }

    fn entries(&self) -> std::sync::MutexGuard<'_, Vec<Entry>> {
        self.entries.lock().expect("no panic while locked")
    }

    pub fn record(&self, owner: Option<&str>, location: Location, uid: &str) {
        self.entries().push(Entry { owner: owner.map(str::to_owned), location, uid: uid.to_owned() });
    }

    /// Whether the object is ours, or stands in a namespace that is.
    pub fn holds(&self, target: &Location) -> bool {
        let around = target.namespace.as_deref().map(Location::namespace);
        self.entries()
            .iter()
            .any(|entry| entry.location.same_object(target) || around.as_ref() == Some(&entry.location))
    }

    /// On the user's cluster, refuses a change to anything that is there and is not ours.
    pub async fn admit(&self, target: &Location) -> Result<()> {
        if !self.foreign || self.holds(target) || self.api.get(&target.with_subresource(None)).await?.is_none() {
            return Ok(());
        }
        let place =
            target.namespace.as_ref().map(|namespace| format!(" in the namespace {namespace}")).unwrap_or_default();
        Err(Error::Environment(format!(
            "refusing to change {target}{place}, which tfconform did not create; run this scenario on another kind of cluster"
        )))
    }

    /// Removes the chosen entries' objects, the newest first. An entry stays until its object has gone, so that an
    /// interrupted removal can be taken up again. With `wait`, their names are free when this returns.
    pub async fn remove(&self, wait: bool, chosen: impl Fn(&Entry) -> bool) -> Result<()> {
        let entries: Vec<Entry> = self.entries().iter().rev().filter(|entry| chosen(entry)).cloned().collect();
        let mut result = Ok(());
        for entry in entries {
            match self.remove_one(&entry, wait).await {
                Ok(()) => self.entries().retain(|other| other.uid != entry.uid),
                Err(error) => result = result.and(Err(error)),
            }
        }
        result
    }

    async fn remove_one(&self, Entry { location, uid, .. }: &Entry, wait: bool) -> Result<()> {
        let live = || async {
            Ok::<_, Error>(self.api.get(location).await?.filter(|object| object["metadata"]["uid"] == **uid))
        };
        if location.is_crd() {
            return if live().await?.is_some() { self.api.remove_crd(&location.name).await } else { Ok(()) };
        }
        let object = match self.api.delete(location, Some(uid)).await? {
            // It has gone, or another has its name, or it is on its way.
            Err(Refusal { code: 404 | 409, .. }) => return Ok(()),
            answer => answer.context(format!("cannot remove {location}"))?,
        };
        // A scenario's own finalizer has no controller, and would hold the object for ever.
        if !items(&object["metadata"]["finalizers"]).is_empty() {
            let _ =
                self.api.patch(location, Patch::Merge, &json!({"metadata": {"finalizers": null}}), "tfconform").await?;
        }
        if !wait {
            return Ok(());
        }
        if location.is_namespace() && !self.cleans_up {
            let finalized = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": location.name, "uid": uid}, "spec": {}});
            let _ = self.api.replace(&location.with_subresource(Some("finalize")), &finalized).await?;
        }
        Api::wait(GONE_LIMIT, &format!("{location} did not go"), || async { Ok(live().await?.is_none()) }).await
    }

    /// Drops an entry and leaves its object.
    pub fn forget(&self, location: &Location) {
        self.entries().retain(|entry| entry.location != *location);
    }
}
