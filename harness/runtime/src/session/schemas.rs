//! What has been learnt about provider binaries, by their checksums. All sessions share it.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use tfconform_base::{error::Result, version::Version};
use tfconform_format::hcl::Shapes;

use super::{Engine, Memo, ProviderBinary};
use crate::{
    kept_provider::Schema,
    recorder::{Messages, ShortOpenApi},
};

#[derive(Default)]
pub struct Schemas {
    /// As a provider sends it. `None` for a binary that cannot be kept running.
    pub(super) on_the_wire: Memo<Option<Schema>>,
    /// `None` where the engine cannot load the providers.
    pub(super) shapes: Memo<Option<Arc<Shapes>>>,
    messages: Memo<Arc<Messages>>,
    /// Each engine and provider for which a plan with the provider's whole schema has succeeded.
    loaded: Mutex<HashSet<(std::path::PathBuf, String)>>,
    /// Each provider that has read the whole OpenAPI document of a Kubernetes version, in a command that succeeded.
    read_openapi: Mutex<HashSet<(String, Version)>>,
    /// The schemas of Kubernetes' own kinds, by its version and their group.
    pub openapi: Memo<Result<Arc<serde_json::Value>>>,
    pub short_openapi: Arc<ShortOpenApi>,
}

impl Schemas {
    pub(super) fn has_loaded(&self, engine: &Engine, provider: &ProviderBinary) -> bool {
        self.loaded.lock().expect("no panic while locked").contains(&(engine.binary.clone(), provider.sha256.clone()))
    }

    pub(super) fn note_loaded(&self, engine: &Engine, provider: &ProviderBinary) {
        self.loaded.lock().expect("no panic while locked").insert((engine.binary.clone(), provider.sha256.clone()));
    }

    pub fn has_read_openapi(&self, provider: &ProviderBinary, kubernetes: &Version) -> bool {
        self.read_openapi
            .lock()
            .expect("no panic while locked")
            .contains(&(provider.sha256.clone(), kubernetes.clone()))
    }

    pub fn note_read_openapi(&self, provider: &ProviderBinary, kubernetes: &Version) {
        self.read_openapi.lock().expect("no panic while locked").insert((provider.sha256.clone(), kubernetes.clone()));
    }

    /// What it takes to read the protobuf that this provider sends to the API server.
    pub async fn messages(&self, provider: &ProviderBinary) -> Arc<Messages> {
        let path = provider.path.clone();
        let read = async { tokio::task::spawn_blocking(move || Messages::of_binary(&path)).await.unwrap_or_default() };
        self.messages.get(provider.sha256.clone(), async { Arc::new(read.await) }).await
    }
}
