//! One party that creates objects on a shared cluster, and whose objects are removed together: a run, or a twin.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use tfconform_base::{Context, Error, Result, json::items};
use tfconform_format::object::Location;

use super::{
    SharedCluster,
    created_objects::{CreatedObjects, Removal, Writer},
};
use crate::cluster::{Api, Nodes};

/// Marks what the harness itself creates.
pub(super) const LABEL: &str = "app.kubernetes.io/managed-by";
const ACCOUNT_LIMIT: Duration = Duration::from_secs(60);

pub struct Owner {
    shared: Arc<SharedCluster>,
    pub(super) id: String,
}

impl Owner {
    pub fn new(shared: Arc<SharedCluster>) -> Self {
        Self { shared, id: format!("tfconform-{}", &crate::tls::token()[..10]) }
    }

    pub async fn make_namespace(&self, name: &str) -> Result<()> {
        let object = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {LABEL: "tfconform"}}});
        let refused = "cannot create a namespace, which each run needs; use credentials that may";
        self.create(&Location::namespace(name), object, "tfconform", refused.into()).await?;
        if self.shared.cluster.nodes != Nodes::None {
            let account = format!("/api/v1/namespaces/{name}/serviceaccounts/default");
            let exists = || async { Ok(self.shared.cluster.api.read(&account).await?.is_some()) };
            Api::wait(ACCOUNT_LIMIT, "the namespace's default ServiceAccount did not appear", exists).await?;
        }
        Ok(())
    }

    /// A refusal is an error that starts with `refused`.
    pub async fn create(&self, location: &Location, object: Value, manager: &str, refused: String) -> Result<Value> {
        self.gate().admit_folder(location, object["spec"]["hostPath"]["path"].as_str())?;
        let (api, target, manager) = (self.shared.cluster.api.clone(), location.clone(), manager.to_owned());
        let finalizers = items(&object["metadata"]["finalizers"]).to_vec();
        let write = async move { api.create(&target, &object, &manager).await?.context(refused) };
        let made = on_record(&self.shared.created, Some(self.id.clone()), location.clone(), write).await?;
        self.gate().finalized(made["metadata"]["uid"].as_str().unwrap_or_default(), &finalizers);
        Ok(made)
    }

    /// What is to be asked before any other write, and told after it.
    pub fn gate(&self) -> Arc<Gate> {
        let created = self.shared.created.clone();
        let sees_our_files = self.shared.cluster.sees_our_files();
        Arc::new(Gate { _writer: created.writer(), created, owner: self.id.clone(), sees_our_files })
    }

    /// Nothing waits for its objects to go, since no one else will want their names.
    pub async fn remove_all(self) -> Result<()> {
        self.shared.created.remove(Removal::Begin, |entry| entry.owner.as_ref() == Some(&self.id)).await
    }
}

/// Runs a write in a task of its own. An interrupt would drop our future, but the server would still carry it out.
pub(super) async fn on_record(
    created: &Arc<CreatedObjects>,
    owner: Option<String>,
    location: Location,
    write: impl Future<Output = Result<Value>> + Send + 'static,
) -> Result<Value> {
    let (created, writer) = (created.clone(), created.writer());
    let task = tokio::spawn(async move {
        let _writer = writer;
        let object = write.await?;
        created.record(owner.as_deref(), location, object["metadata"]["uid"].as_str().unwrap_or_default());
        Ok(object)
    });
    task.await.context("a write to the cluster broke off")?
}

/// Decides which objects an owner's provider may change, and hears of those that it makes.
pub struct Gate {
    created: Arc<CreatedObjects>,
    owner: String,
    sees_our_files: bool,
    /// The recorder holds its gate until the last write that it passed on has been answered.
    _writer: Writer,
}

impl Gate {
    pub async fn admit(&self, target: &Location) -> Result<()> {
        self.created.admit(target).await
    }

    /// The controller manager removes a released volume's folder, if its path has `/tmp/` in it. It lacks the right to
    /// get that far, but any ClusterRoleBinding can give it that. A volume's folder never changes, and its policy may.
    pub fn admit_folder(&self, target: &Location, folder: Option<&str>) -> Result<()> {
        let is_at_risk = |folder: &&str| folder.contains("/tmp/") && std::fs::symlink_metadata(folder).is_ok();
        match folder.filter(|_| self.sees_our_files && target.plural == "persistentvolumes").filter(is_at_risk) {
            None => Ok(()),
            Some(folder) => Err(Error::Environment(format!(
                "{target} names {folder}, which this machine has and the cluster's volume controller could remove; \
                 name another folder, or use --cluster container"
            ))),
        }
    }

    pub fn created(&self, location: Location, uid: &str) {
        self.created.record(Some(&self.owner), location, uid);
    }

    pub fn has_made(&self, object: &Location) -> bool {
        self.created.is_of(&self.owner, object)
    }

    /// The provider has put these finalizers on the object with this uid.
    pub fn finalized(&self, uid: &str, finalizers: &[Value]) {
        self.created.note_finalizers(uid, finalizers);
    }
}
