//! A cluster, with the records that its runs have in common.

use std::{collections::HashMap, sync::Arc};

use tfconform_base::{Error, Result};
use tfconform_format::object::Location;
use tokio::sync::Mutex;

use super::{
    created_objects::{CreatedObjects, Removal},
    name_locks::NameLocks,
};
use crate::{cluster::Cluster, interrupt};

pub struct SharedCluster {
    pub cluster: Cluster,
    pub(super) created: Arc<CreatedObjects>,
    pub(super) locks: NameLocks,
    /// The digest of each CRD that is as a file has it. CRDs stay between runs, until one needs the name otherwise.
    pub(super) installed: Mutex<HashMap<String, String>>,
    /// Only this process knows what it has made on the user's cluster.
    _hold: Option<interrupt::Hold>,
}

impl SharedCluster {
    pub fn new(cluster: Cluster) -> Self {
        let created = Arc::new(CreatedObjects::new(&cluster));
        let _hold = cluster.foreign.then(interrupt::hold);
        Self { cluster, created, locks: NameLocks::default(), installed: Mutex::default(), _hold }
    }

    /// Removes all that is left of ours. Only the user's cluster needs that, since any other is about to go.
    pub async fn clear(&self) -> Result<()> {
        if !self.cluster.foreign {
            return Ok(());
        }
        self.created.settle().await;
        self.created.remove(Removal::Begin, |_| true).await.map_err(|error| {
            let left: Vec<String> = self.created.remaining().iter().map(Location::path).collect();
            Error::Environment(format!("{error}. Delete these by hand: {}", left.join(" ")))
        })
    }
}
