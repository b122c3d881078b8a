//! Child processes that cannot outlive the harness, and whose output cannot fill its memory.

use std::{
    collections::VecDeque,
    io::Write,
    os::unix::process::CommandExt,
    path::Path,
    process::{ExitStatus, Stdio},
};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tfconform_base::{Context, Result};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::{Child, Command},
};

/// The `PATH` of a child that starts from an empty environment.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The group's leader waits on a pipe that only the harness holds. The kernel closes that pipe however the harness
/// ends, SIGKILL included, and the leader then kills its whole group, grandchildren too.
const WATCHDOG: &str = r#"read -r folder && while [ -d "$folder" ]; do sleep 1; done; kill -s KILL 0"#;

/// A process group that is killed when this is dropped, or when the harness dies.
pub struct Group {
    watchdog: std::process::Child,
    kept: bool,
}

impl Group {
    pub fn new() -> Result<Self> {
        let watchdog = std::process::Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .env_clear()
            .env("PATH", SYSTEM_PATH)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start /bin/sh")?;
        Ok(Self { watchdog, kept: false })
    }

    fn id(&self) -> i32 {
        self.watchdog.id().cast_signed()
    }

    pub fn spawn(&self, command: &mut Command) -> std::io::Result<Child> {
        command.stdin(Stdio::null()).process_group(self.id()).spawn()
    }

    /// Lets the group outlive the harness, for as long as `folder` exists.
    pub fn keep_while(mut self, folder: &Path) {
        self.kept = self.watchdog.stdin.take().is_some_and(|mut pipe| writeln!(pipe, "{}", folder.display()).is_ok());
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.kept {
            // The leader has not been waited for yet, so its id cannot have passed to a stranger.
            let _ = killpg(Pid::from_raw(self.id()), Signal::SIGKILL);
            let _ = self.watchdog.wait();
        }
    }
}

/// What a finished command said.
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end in a group of its own. Dropping the future kills it and all that it started.
pub async fn run(command: &mut Command) -> Result<Output> {
    let program = command.as_std().get_program().display().to_string();
    let group = Group::new()?;
    let mut child =
        group.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped())).context(format!("cannot run {program}"))?;
    let (stdout, stderr) = (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));
    let wait = async {
        let status = child.wait().await;
        // A grandchild that is still there would hold the pipes open.
        drop(group);
        status
    };
    let (status, stdout, stderr) = tokio::join!(wait, drain(stdout, 32 << 20), drain(stderr, 1 << 20));
    Ok(Output { status: status.context(format!("cannot wait for {program}"))?, stdout, stderr })
}

/// Reads to the end, and keeps the last `limit` bytes: a program's last words say why it stopped.
pub async fn drain(mut reader: impl AsyncRead + Unpin, limit: usize) -> String {
    let mut kept = VecDeque::new();
    let mut chunk = vec![0; 64 << 10];
    while let Ok(length @ 1..) = reader.read(&mut chunk).await {
        kept.extend(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(limit));
    }
    String::from_utf8_lossy(kept.make_contiguous()).into_owned()
}

/// One word of a shell command, which stays text whatever it holds.
pub fn quote(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy().replace('\0', "");
    shlex::try_quote(&word).expect("only a NUL cannot be quoted").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_flood_is_cut_to_its_end() {
        let flood = tokio::io::repeat(b'x').take(1 << 20).chain(&b"last words"[..]);
        assert_eq!(drain(flood, 12).await, "xxlast words");
    }

    #[tokio::test]
    async fn a_grandchild_does_not_hold_up_the_result() {
        let output = run(Command::new("/bin/sh").args(["-c", "sleep 100000 & echo started"])).await.unwrap();
        assert_eq!(output.stdout, "started\n");
    }
}
