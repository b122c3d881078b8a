//! One process of a provider, started as an engine starts it.

use std::{ffi::OsString, path::PathBuf, process::Stdio, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    task::JoinSet,
    time::timeout,
};

use super::{grpc::Connection, schema::Schema};
use crate::process::{self, Group};

/// What an engine sets for a plugin, so that it knows that no person started it.
const HANDSHAKE: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];

/// How to start a provider. Whatever goes wrong gives `None`: the engine is then left to start it, and to judge it.
#[derive(PartialEq)]
pub struct Launch {
    pub binary: PathBuf,
    pub folder: PathBuf,
    pub environment: Vec<(String, OsString)>,
    /// For the handshake, and for the schema.
    pub limit: Duration,
}

pub(super) struct Process {
    group: Group,
    pub child: Child,
    pub protocol: u32,
    pub socket: PathBuf,
    stderr: JoinSet<String>,
    _stdout: JoinSet<String>,
}

impl Launch {
    pub(super) async fn process(&self) -> Option<Process> {
        let group = Group::new().ok()?;
        let mut command = Command::new(&self.binary);
        command.current_dir(&self.folder).env_clear().envs(self.environment.iter().map(|(name, value)| (name, value)));
        command.envs(HANDSHAKE);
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
        let method = Schema::method(process.protocol)?;
        let ask = async { Connection::open(&process.socket, || {}).await?.ask(method).await };
        Some(Schema { method, framed: timeout(self.limit, ask).await.ok()?? })
    }
}

impl Process {
    /// Ends the process, and gives the last of its standard error.
    pub async fn last_words(self) -> String {
        drop(self.group);
        self.stderr.join_all().await.concat()
    }
}
