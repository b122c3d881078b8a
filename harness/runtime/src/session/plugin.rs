//! One provider of a session, and its process while that is kept running.

use std::{ffi::OsString, time::Duration};

use tfconform_judge::engine::ProcessEnd;

use super::{ProviderBinary, Schemas, Workspace};
use crate::kept_provider::{Launch, Server};

/// With no collection at all, a provider loses as much in page faults as it saves.
const COLLECTOR: (&str, &str) = ("GOGC", "400");

pub(super) struct Plugin {
    pub binary: ProviderBinary,
    pub server: Option<Server>,
}

impl Plugin {
    /// Starts the process unless it runs. It is left without one if the binary cannot be kept running.
    pub async fn start(
        &mut self,
        workspace: &Workspace,
        environment: &[(String, OsString)],
        schemas: &Schemas,
        limit: Duration,
    ) {
        if self.server.as_mut().is_some_and(Server::is_running) {
            return;
        }
        let environment = [environment, &[(COLLECTOR.0.into(), COLLECTOR.1.into())]].concat();
        let binary = workspace.plugin(&self.binary.choice.profile);
        let launch = Launch { binary: &binary, folder: &workspace.folder, environment: &environment, limit };
        self.server = match schemas.on_the_wire.get(self.binary.sha256.clone(), launch.schema()).await {
            Some(schema) => launch.server(schema).await,
            None => None,
        };
    }

    /// After a command that failed: how the process has ended, if it has. `lost` says that the engine lost a provider,
    /// so that the end may be yet to show.
    pub async fn end(&mut self, lost: bool) -> Option<ProcessEnd> {
        let (status, stderr) = self.server.take_if(|server| lost || !server.is_running())?.end().await;
        let mut end = ProcessEnd::of(Some(status?), &stderr);
        if let ProcessEnd::Crashed(crash) = &mut end {
            crash.provider = Some(self.binary.choice.profile.local_name().to_owned());
        }
        Some(end)
    }
}
