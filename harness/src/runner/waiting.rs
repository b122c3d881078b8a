//! What goes on beside an engine command: the `meanwhile` steps, and the watch for a deletion that cannot finish.

use std::time::Duration;

use serde_json::Value;

use super::world::World;
use crate::{
    error::Result,
    json::items,
    recorder::{Exchange, Verb},
    scenario::Plan,
};

/// Kubernetes' own controllers clear these.
const BUILT_IN_FINALIZERS: [&str; 5] =
    ["orphan", "foregroundDeletion", "kubernetes", "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"];
/// How long a controller that we do not know of gets to show itself.
const PATIENCE: Duration = Duration::from_secs(15);

pub fn is_built_in(finalizer: &str) -> bool {
    BUILT_IN_FINALIZERS.contains(&finalizer)
}

impl World<'_> {
    /// Resolves when the step's `meanwhile` is due, counting the exchanges from `since`.
    pub async fn meanwhile_is_due(&self, options: &Plan, since: usize) {
        let counts = |exchange: &Exchange| exchange.wrote() && (options.after.is_some() || exchange.read_back);
        let _ = self.recorder.log().subscribe().wait_for(|log| log.exchanges[since..].iter().any(counts)).await;
        tokio::time::sleep(options.after.unwrap_or_default()).await;
    }

    /// Resolves, with the reason, once a deletion has waited too long for a controller that the cluster lacks.
    pub async fn deletion_is_stuck(&self, since: usize) -> Result<String> {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            if let Some(reason) = self.stuck_deletion(since, PATIENCE).await? {
                return Ok(reason);
            }
        }
    }

    pub async fn stuck_deletion(&self, since: usize, patience: Duration) -> Result<Option<String>> {
        let deleted: Vec<_> = (self.recorder.log().borrow().exchanges[since..].iter())
            .filter(|exchange| exchange.verb == Verb::Delete && exchange.wrote() && exchange.at.elapsed() >= patience)
            .map(|exchange| exchange.location.clone())
            .collect();
        for location in deleted {
            let Some(live) =
                self.api().get(&location).await?.filter(|live| !live["metadata"]["deletionTimestamp"].is_null())
            else {
                continue;
            };
            let of_namespace = if location.is_namespace() { items(&live["spec"]["finalizers"]) } else { &[] };
            let mut finalizers =
                items(&live["metadata"]["finalizers"]).iter().chain(of_namespace).filter_map(Value::as_str);
            let cluster = &self.lease.stage.cluster;
            let is_cleared = |name: &str| {
                (cluster.cleans_up && is_built_in(name))
                    || (cluster.controllers && name.contains("kubernetes.io/"))
                    || name == "customresourcecleanup.apiextensions.k8s.io"
            };
            if let Some(finalizer) = finalizers.find(|name| !is_cleared(name)) {
                return Ok(Some(format!(
                    "the deletion of {location} waits for the finalizer {finalizer}, and this cluster has no controller for it"
                )));
            }
        }
        Ok(None)
    }
}
