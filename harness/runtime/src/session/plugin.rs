//! One provider of a session, and its relay while it is kept running.

use std::{ffi::OsString, time::Duration};

use tfconform_judge::engine::ProcessEnd;

use super::{ProviderBinary, Schemas, Workspace};
use crate::kept_provider::{Launch, Relay};

pub(super) struct Plugin {
    pub binary: ProviderBinary,
    pub relay: Option<Relay>,
}

impl Plugin {
    /// Starts the provider unless it runs. It is left without a relay if the binary cannot be kept running.
    pub async fn start(
        &mut self,
        workspace: &Workspace,
        environment: &[(String, OsString)],
        schemas: &Schemas,
        limit: Duration,
    ) {
        let binary = workspace.plugin(&self.binary.choice.profile);
        let launch = Launch { binary, folder: workspace.folder.clone(), environment: environment.to_vec(), limit };
        if self.relay.as_ref().is_some_and(|relay| relay.serves(&launch)) {
            return;
        }
        self.relay = match schemas.on_the_wire.get(self.binary.sha256.clone(), launch.schema()).await {
            Some(schema) => Relay::start(launch, schema).await,
            None => None,
        };
    }

    /// After a command that failed: how the provider has ended, if it has. `lost` says that the engine lost a provider,
    /// so that the end may be yet to show.
    pub async fn end(&mut self, lost: bool) -> Option<ProcessEnd> {
        // One of them may hold an error that would not come again.
        self.relay.as_ref()?.forget_answers();
        let (status, stderr) = self.relay.take_if(|relay| lost || !relay.is_running())?.end().await?;
        let mut end = ProcessEnd::of(Some(status), &stderr);
        if let ProcessEnd::Crashed(crash) = &mut end {
            crash.provider = Some(self.binary.choice.profile.local_name().to_owned());
        }
        Some(end)
    }
}
