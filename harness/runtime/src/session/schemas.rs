//! What has been learnt about provider binaries, by their checksums. All sessions share it.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use tfconform_base::{Result, version::Version};
use tfconform_format::hcl::Shapes;

use super::{Memo, ProviderBinary};
use crate::{
    kept_provider::Schema,
    recorder::{Messages, ShortOpenApi},
};

/// What is cut short only after a command of the provider has succeeded with all of it.
#[derive(PartialEq, Eq, Hash)]
pub enum Whole {
    /// The provider's own schema, in a plan of the engine at this path.
    Schema(PathBuf),
    /// The OpenAPI document of this Kubernetes version.
    OpenApi(Version),
}

#[derive(Default)]
pub struct Schemas {
    /// As a provider sends it. `None` for a binary that cannot be kept running.
    pub(super) on_the_wire: Memo<Option<Schema>>,
    /// `None` where the engine cannot load the providers.
    pub(super) shapes: Memo<Option<Arc<Shapes>>>,
    messages: Memo<Arc<Messages>>,
    survived: Mutex<HashSet<(String, Whole)>>,
    /// The schemas of Kubernetes' own kinds, by its version and their group.
    pub openapi: Memo<Result<Arc<serde_json::Value>>>,
    pub short_openapi: Arc<ShortOpenApi>,
}

impl Schemas {
    pub fn has_survived(&self, provider: &ProviderBinary, whole: Whole) -> bool {
        self.survived.lock().contains(&(provider.sha256.clone(), whole))
    }

    pub fn note_survived(&self, provider: &ProviderBinary, whole: Whole) {
        self.survived.lock().insert((provider.sha256.clone(), whole));
    }

    /// What it takes to read the protobuf that this provider sends to the API server.
    pub async fn messages(&self, provider: &ProviderBinary) -> Arc<Messages> {
        let path = provider.path.clone();
        let read = async { tokio::task::spawn_blocking(move || Messages::of_binary(&path)).await.unwrap_or_default() };
        self.messages.get(provider.sha256.clone(), async { Arc::new(read.await) }).await
    }
}
