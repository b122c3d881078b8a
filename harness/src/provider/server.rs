//! A provider that is kept running from one engine command to the next, through `TF_REATTACH_PROVIDERS`.

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    task::JoinSet,
};

use super::relay::Relay;
use crate::process::{self, Group};

/// What an engine sets for a plugin, so that it knows that no person started it.
const HANDSHAKE: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];
/// The SDKs write trace logs unless told not to, and an engine would only throw them away.
const QUIET: [&str; 5] =
    ["TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_MUX", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA"];

pub struct Server {
    _group: Group,
    child: Child,
    stderr: JoinSet<String>,
    _stdout: JoinSet<String>,
    relay: Relay,
    reattach: String,
}

impl Server {
    /// `None` if the binary does not shake hands within `limit`. The engine is then left to start it, and to judge it.
    pub async fn start(
        binary: &Path,
        source: &str,
        folder: &Path,
        environment: &[(String, OsString)],
        limit: Duration,
    ) -> Option<Self> {
        let group = Group::new().ok()?;
        let mut command = Command::new(binary);
        command.current_dir(folder).env_clear().envs(environment.iter().map(|(name, value)| (name, value)));
        command.envs(HANDSHAKE).envs(QUIET.map(|name| (name, "off")));
        let mut child = group.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped())).ok()?;
        let stderr = JoinSet::from_iter([process::drain(child.stderr.take()?, 1 << 20)]);

        let mut stdout = BufReader::new(child.stdout.take()?);
        let mut line = String::new();
        tokio::time::timeout(limit, (&mut stdout).take(4096).read_line(&mut line)).await.ok()?.ok()?;
        let ["1", protocol, "unix", socket, "grpc", ..] = line.trim().split('|').collect::<Vec<_>>()[..] else {
            return None;
        };

        let address = PathBuf::from(format!("{socket}.r"));
        let relay = Relay::start(&address, socket.into()).ok()?;
        let reattach = json!({source: {
            "Protocol": "grpc",
            "ProtocolVersion": protocol.parse::<u32>().ok()?,
            "Pid": child.id()?,
            // Tells the engine to leave the process running.
            "Test": true,
            "Addr": {"Network": "unix", "String": address},
        }});
        let stdout = JoinSet::from_iter([process::drain(stdout, 0)]);
        Some(Self { _group: group, child, stderr, _stdout: stdout, relay, reattach: reattach.to_string() })
    }

    /// The variable that makes an engine use this process. With `types`, the engine gets the schemas of only those.
    pub fn attach(&self, types: Option<HashSet<String>>) -> (String, OsString) {
        self.relay.serve_only(types);
        ("TF_REATTACH_PROVIDERS".into(), self.reattach.clone().into())
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends the process, and gives the last of its standard error.
    pub async fn last_words(self) -> String {
        drop(self._group);
        self.stderr.join_all().await.concat()
    }
}
