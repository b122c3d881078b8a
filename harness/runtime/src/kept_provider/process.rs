//! A provider that is kept running from one engine command to the next, through `TF_REATTACH_PROVIDERS`.

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    task::JoinSet,
    time::timeout,
};

use super::{
    relay::{self, Relay},
    schema::Schema,
};
use crate::process::{self, Group};

/// What an engine sets for a plugin, so that it knows that no person started it.
const HANDSHAKE: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];
/// The SDKs write trace logs unless told not to, and an engine would only throw them away.
const QUIET: [&str; 5] =
    ["TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_MUX", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA"];

/// How to start a provider. Whatever goes wrong gives `None`: the engine is then left to start it, and to judge it.
pub struct Launch<'a> {
    pub binary: &'a Path,
    pub folder: &'a Path,
    pub environment: &'a [(String, OsString)],
    /// For the handshake, and for the schema.
    pub limit: Duration,
}

struct Process {
    group: Group,
    child: Child,
    protocol: u32,
    socket: PathBuf,
    stderr: JoinSet<String>,
    _stdout: JoinSet<String>,
}

pub struct Server {
    process: Process,
    relay: Relay,
    reattach: Value,
}

impl Launch<'_> {
    async fn process(&self) -> Option<Process> {
        let group = Group::new().ok()?;
        let mut command = Command::new(self.binary);
        command.current_dir(self.folder).env_clear().envs(self.environment.iter().map(|(name, value)| (name, value)));
        command.envs(HANDSHAKE).envs(QUIET.map(|name| (name, "off")));
        let mut child = group.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped())).ok()?;
        let stderr = JoinSet::from_iter([process::drain(child.stderr.take()?, 1 << 20)]);

        let (mut stdout, mut line) = (BufReader::new(child.stdout.take()?), String::new());
        timeout(self.limit, (&mut stdout).take(4096).read_line(&mut line)).await.ok()?.ok()?;
        let ["1", protocol, "unix", socket, "grpc", ..] = line.trim().split('|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let stdout = JoinSet::from_iter([process::drain(stdout, 0)]);
        Some(Process { group, child, protocol: protocol.parse().ok()?, socket: socket.into(), stderr, _stdout: stdout })
    }

    /// The binary's schema, from a process that does nothing else, as an engine gets it.
    pub async fn schema(&self) -> Option<Schema> {
        let process = self.process().await?;
        timeout(self.limit, relay::fetch_schema(&process.socket, Schema::method(process.protocol)?)).await.ok()?
    }

    pub async fn server(&self, schema: Schema) -> Option<Server> {
        let process = self.process().await?;
        let address = process.socket.with_extension("r");
        let relay = Relay::start(&address, process.socket.clone(), schema).ok()?;
        let reattach = json!({
            "Protocol": "grpc",
            "ProtocolVersion": process.protocol,
            "Pid": process.child.id()?,
            // Tells the engine to leave the process running.
            "Test": true,
            "Addr": {"Network": "unix", "String": address.to_str()?},
        });
        Some(Server { process, relay, reattach })
    }
}

impl Server {
    /// Its entry in `TF_REATTACH_PROVIDERS`. With `types`, the engine gets the schemas of only those.
    pub fn attach(&self, types: Option<HashSet<String>>) -> Value {
        self.relay.serve_only(types);
        self.reattach.clone()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.process.child.try_wait(), Ok(None))
    }

    /// Ends the process. Gives how it had ended by itself, if it had, and the last of its standard error.
    pub async fn end(mut self) -> (Option<ExitStatus>, String) {
        // The engine can notice the end of a process before we do.
        let status = timeout(Duration::from_secs(2), self.process.child.wait()).await.ok().and_then(Result::ok);
        drop(self.process.group);
        (status, self.process.stderr.join_all().await.concat())
    }
}
