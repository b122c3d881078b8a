//! What the parts of the node have in common: the loop over one kind of object, and the runs' `simulate` steps.

use std::{
    collections::HashMap,
    fmt::Debug,
    panic::AssertUnwindSafe,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use futures::{FutureExt, StreamExt, stream};
use k8s_openapi::{NamespaceResourceScope, jiff::Timestamp};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{Patch, PatchParams},
    runtime::{
        controller::{Action, Config, Controller},
        watcher,
    },
};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tfconform_base::causes;
use tfconform_format::scenario::{Pace, Paces};
use tokio::sync::watch;

use super::Scope;

/// The field manager of the node's writes.
pub const MANAGER: &str = "tfconform-node";
const WRITES_AT_ONCE: u16 = 16;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct Shared {
    pub client: Client,
    /// See [`super::Duties::Lenient`].
    pub is_lenient: bool,
    /// The runs that have had a `simulate` step.
    pub runs: watch::Sender<HashMap<String, (Scope, Paces)>>,
    pub cause_of_death: OnceLock<String>,
    /// By uid: when an object that has a delay is due.
    due: Mutex<HashMap<String, Instant>>,
    /// By namespace: the last write that failed.
    troubles: Mutex<HashMap<String, String>>,
}

impl Shared {
    pub fn new(client: Client, is_lenient: bool) -> Self {
        let (runs, cause_of_death, due, troubles) = Default::default();
        Self { client, is_lenient, runs, cause_of_death, due, troubles }
    }

    /// The API of a kind, in the namespace of `object`.
    pub fn beside<K>(&self, object: &impl Resource) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        Api::namespaced(self.client.clone(), object.meta().namespace.as_deref().unwrap_or_default())
    }

    pub fn paces(&self, object: &impl Resource) -> Paces {
        let (runs, namespace) = (self.runs.borrow(), object.meta().namespace.as_deref().unwrap_or_default());
        runs.values().find(|(scope, _)| scope(namespace)).map(|(_, paces)| *paces).unwrap_or_default()
    }

    /// When to look at an object again, if `pace` holds it back for now.
    pub fn hold(&self, object: &impl Resource, pace: Pace) -> Option<Action> {
        match pace {
            Pace::Ready | Pace::Fail => None,
            Pace::Never => Some(Action::await_change()),
            Pace::After(delay) => {
                let mut due = self.due.lock();
                let due = due.entry(object.uid().unwrap_or_default()).or_insert_with(|| Instant::now() + delay);
                due.checked_duration_since(Instant::now()).map(Action::requeue)
            }
        }
    }

    /// Writes these fields of the status, unless the object has changed since it was read.
    pub async fn set_status<K>(&self, object: &K, status: Value) -> kube::Result<()>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + DeserializeOwned,
    {
        let patch = json!({"metadata": {"resourceVersion": object.resource_version()}, "status": status});
        let manager = PatchParams { field_manager: Some(MANAGER.into()), ..PatchParams::default() };
        self.beside::<K>(object).patch_status(&object.name_any(), &manager, &Patch::Strategic(patch)).await.map(drop)
    }

    pub fn die(&self, cause: String) {
        let _ = self.cause_of_death.set(cause);
    }

    pub fn trouble_in(&self, scope: &Scope) -> Option<String> {
        let troubles = self.troubles.lock();
        troubles.iter().find(|(namespace, _)| scope(namespace)).map(|(_, trouble)| trouble.clone())
    }

    fn note<K: Resource<DynamicType = ()>>(&self, object: &K, error: &kube::Error) {
        // The object has changed or gone, and the watch is about to say so.
        if !matches!(error, kube::Error::Api(status) if [404, 409].contains(&status.code)) {
            let trouble =
                format!("the simulated node failed on the {} {}: {}", K::kind(&()), object.name_any(), causes(error));
            self.troubles.lock().insert(object.namespace().unwrap_or_default(), trouble);
        }
    }
}

/// How long an object has existed. The API gives its creation in whole seconds.
pub fn age(object: &impl Resource) -> Duration {
    let created = object.creation_timestamp().map_or(Timestamp::now(), |time| time.0);
    Timestamp::now().duration_since(created).try_into().unwrap_or_default()
}

/// Looks again soon at an object that waits for another, and less often as it grows old.
pub fn look_again(object: &impl Resource) -> Action {
    Action::requeue((age(object) / 4).clamp(Duration::from_millis(250), Duration::from_secs(10)))
}

/// Calls `reconcile` for each object of a kind whenever it changes, and whenever a run's paces do.
pub async fn control<K, F>(shared: Arc<Shared>, reconcile: fn(Arc<K>, Arc<Shared>) -> F)
where
    K: Resource<DynamicType = ()> + Clone + DeserializeOwned + Debug + Send + Sync + 'static,
    F: Future<Output = kube::Result<Action>> + Send + 'static,
{
    let new_paces =
        stream::unfold(
            shared.runs.subscribe(),
            |mut runs| async move { runs.changed().await.ok().map(|()| ((), runs)) },
        );
    let guarded = move |object, shared: Arc<Shared>| async move {
        AssertUnwindSafe(reconcile(object, shared.clone())).catch_unwind().await.unwrap_or_else(|_| {
            shared.die(format!("it panicked over a {}", K::kind(&())));
            Ok(Action::await_change())
        })
    };
    let retry = |object: Arc<K>, error: &kube::Error, shared: Arc<Shared>| {
        shared.note(&*object, error);
        Action::requeue(RETRY_AFTER)
    };
    Controller::new(Api::<K>::all(shared.client.clone()), watcher::Config::default())
        .with_config(Config::default().concurrency(WRITES_AT_ONCE))
        .reconcile_all_on(new_paces)
        .run(guarded, retry, shared)
        .for_each(|_| async {})
        .await;
}
