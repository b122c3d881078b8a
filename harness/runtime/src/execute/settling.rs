//! Lets the controllers finish with what a step has written, so that the next step does not race them.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::object::Location;
use tfconform_judge::trace::{Exchange, Verb};

use super::readiness::{self, Readiness};
use crate::cluster::{Api, Cluster, Nodes};

/// An object that is not ready has come to rest when it has not changed for this long.
const QUIET: Duration = Duration::from_millis(700);
/// The Job controller gathers the changes of its pods for a second.
const QUIET_JOB: Duration = Duration::from_secs(2);
/// A controller that never looks, or never stops, must not hold the run up.
const LIMIT: Duration = Duration::from_secs(20);
const AT_ONCE: usize = 64;

/// The objects that these requests made or changed, and that a controller goes on to work on.
pub fn written<'a>(exchanges: impl Iterator<Item = &'a Exchange>) -> Vec<Location> {
    let writes = exchanges.filter(|write| write.wrote() && write.verb != Verb::Delete);
    let locations = writes.map(|write| write.location.with_subresource(None)).filter(readiness::applies_to);
    Vec::from_iter(locations.collect::<BTreeSet<_>>())
}

pub async fn settle(cluster: &Cluster, locations: Vec<Location>) -> Result<()> {
    if cluster.nodes == Nodes::None {
        return Ok(());
    }
    let began = Instant::now();
    let each = Vec::from_iter(locations.into_iter().map(|location| settle_one(&cluster.api, location, began)));
    stream::iter(each).buffer_unordered(AT_ONCE).try_collect().await
}

async fn settle_one(api: &Api, location: Location, began: Instant) -> Result<()> {
    let quiet = if location.plural == "jobs" { QUIET_JOB } else { QUIET };
    let (mut version, mut changed) = (Value::Null, Instant::now());
    while let Some((live, readiness)) = readiness::of(api, &location).await? {
        if live["metadata"]["resourceVersion"] != version {
            (version, changed) = (live["metadata"]["resourceVersion"].clone(), Instant::now());
        }
        let is_at_rest = readiness == Readiness::Ready || (readiness != Readiness::Unseen && changed.elapsed() > quiet);
        if is_at_rest || began.elapsed() > LIMIT {
            break;
        }
        tokio::time::sleep((began.elapsed() / 2).clamp(Duration::from_millis(40), Duration::from_millis(350))).await;
    }
    Ok(())
}
