//! The `container` cluster.

use super::{Cluster, Start};
use crate::error::{Error, Result};

pub async fn start(_: &Start<'_>) -> Result<Cluster> {
    Err(Error::Usage("--cluster container is not built yet".into()))
}
