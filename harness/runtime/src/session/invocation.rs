//! Runs one engine command from an empty environment, within a time limit.

use std::{
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{ExitStatus, Stdio},
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tfconform_base::{Context, Error, Result};
use tfconform_judge::engine::{Command, ProcessEnd, Reply, TimeOut, open_call, open_resources};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    process::Child,
    time::timeout,
};

use super::Engine;
use crate::process::{self, Group};

/// How an engine exits after a panic of its own.
const PANIC_CODE: i32 = 11;
const MOST_OUTPUT: u64 = 1 << 30;
/// Of the log, the end is kept: it holds the errors, or the dump of the stacks.
const MOST_LOG: usize = 32 << 20;
/// How long an engine gets to print its stacks.
const DUMP_LIMIT: Duration = Duration::from_secs(5);

pub struct Invocation<'a> {
    pub engine: &'a Engine,
    /// Holds the configuration.
    pub folder: &'a Path,
    /// A state file to use in place of the folder's own.
    pub state: Option<&'a Path>,
    pub environment: &'a [(String, OsString)],
    pub limit: Duration,
}

impl Invocation<'_> {
    /// A command that fails or times out is a [`Reply`]. An engine that breaks is an error.
    pub async fn run(&self, command: Command<'_>) -> Result<Reply> {
        let mut arguments = command.arguments(true);
        let what = format!("`{} {}`", self.engine.name, arguments[0]);
        if let Some(state) = self.state.filter(|_| !matches!(command, Command::Show { .. })) {
            arguments.insert(1, format!("-state={}", state.display()));
        }
        let mut engine = tokio::process::Command::new(&self.engine.binary);
        engine.args(&arguments).current_dir(self.folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        engine.env_clear().envs(self.environment.iter().map(|(name, value)| (name, value)));
        let (group, began) = (Group::new()?, Instant::now());
        let mut child = group.spawn(&mut engine).context(format!("cannot run {}", self.engine.binary.display()))?;
        let (stdout, stderr) = (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));
        let (status, (stdout, progress), stderr) =
            tokio::join!(wait(child, group, self.limit), read_events(stdout), process::drain(stderr, MOST_LOG));
        if stdout.len() as u64 >= MOST_OUTPUT {
            return Err(Error::Environment(format!("{what} printed more than the limit of {} MiB", MOST_OUTPUT >> 20)));
        }
        let Some(status) = status.transpose().context(format!("cannot wait for {what}"))? else {
            let quiet = self.limit.saturating_sub(progress.map_or(Duration::ZERO, |last| last - began));
            let (open_call, open_resources) = (open_call(&stderr), open_resources(&stdout));
            let timed_out = Some(TimeOut { limit: self.limit, quiet, open_call, open_resources });
            return Ok(Reply { timed_out, stdout, stderr, ..Reply::default() });
        };

        let panicked = status.code() == Some(PANIC_CODE);
        let reply = match command {
            _ if panicked => Reply { provider_end: ProcessEnd::of_engine_panic(&stderr), ..Reply::default() },
            Command::Import { .. } | Command::Forget { .. } => Reply::from_text(&stdout, &stderr),
            Command::Show { .. } | Command::Schemas => Reply::from_text("", &stderr),
            _ => Reply::from_events(&stdout, &stderr),
        };
        if status.signal().is_some() || (!status.success() && !reply.failed()) {
            // Whole lines, so that a secret in them is still found and hidden.
            let said = Vec::from_iter(stderr.trim().lines().take(30)).join("\n");
            return Err(Error::Environment(format!("{what} ended ({status}) with no diagnostic: {said}")));
        }
        Ok(Reply { stdout, stderr, ..reply })
    }
}

/// `None` if the limit ran out. The engine is then made to print its stacks, which show what it was waiting for.
/// The group goes in either case, since a grandchild would hold the pipes open.
async fn wait(mut child: Child, _group: Group, limit: Duration) -> Option<std::io::Result<ExitStatus>> {
    let status = timeout(limit, child.wait()).await.ok();
    if let Some(id) = child.id().filter(|_| status.is_none()) {
        let _ = kill(Pid::from_raw(id.cast_signed()), Signal::SIGQUIT);
        let _ = timeout(DUMP_LIMIT, child.wait()).await;
    }
    status
}

/// All the output, and when its last line came that says more than "still at work".
async fn read_events(stdout: impl AsyncRead + Unpin) -> (String, Option<Instant>) {
    let (mut reader, mut output, mut progress) = (BufReader::new(stdout.take(MOST_OUTPUT)), Vec::new(), None);
    while let Ok(length @ 1..) = reader.read_until(b'\n', &mut output).await {
        if !output[output.len() - length..].trim_ascii_end().ends_with(b"_progress\"}") {
            progress = Some(Instant::now());
        }
    }
    (String::from_utf8_lossy(&output).into_owned(), progress)
}
