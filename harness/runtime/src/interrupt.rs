//! Ctrl-C, SIGTERM and SIGHUP.
//!
//! A command that has results to report waits for [`signalled`]. But a thread that reads or computes does not get to
//! that wait, so a thread of its own watches too, and ends the process by force if the command does not answer.

use std::{
    os::unix::process::CommandExt,
    process::Command,
    sync::{
        LazyLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use tfconform_base::{Context, Exit, Result};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::watch,
};

/// How long a command has to answer a signal.
const PATIENCE: Duration = Duration::from_millis(1300);
/// The program's name after [`force`] has started it anew.
const FORCED: &str = "tfconform-interrupted";

static SIGNALLED: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));
/// Whether the command has stopped waiting for a signal, and so is cleaning up and reporting.
static FINISHING: AtomicBool = AtomicBool::new(false);
static HOLDS: AtomicUsize = AtomicUsize::new(0);

/// Starts the thread that watches for signals.
pub fn watch() -> Result<()> {
    const WHAT: &str = "cannot watch for signals";
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().context(WHAT)?;
    let listen = |kind| runtime.block_on(async { signal(kind) }).context(WHAT);
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    let mut hangup = listen(SignalKind::hangup())?;
    let watcher = async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            }
            let is_first = !SIGNALLED.send_replace(true);
            if SIGNALLED.receiver_count() > 0 || FINISHING.load(SeqCst) {
                tokio::time::sleep(PATIENCE).await;
            }
            if HOLDS.load(SeqCst) == 0 && !(is_first && FINISHING.load(SeqCst)) {
                force();
            }
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(watcher)).map(drop).context(WHAT)
}

/// Resolves at the first signal. Race it against the work with `tokio::select!`. Dropping the work's future ends its
/// processes. Once this has resolved or is dropped, the command may finish, unless a second signal comes.
pub fn signalled() -> impl Future<Output = ()> {
    struct Listener(watch::Receiver<bool>);
    impl Drop for Listener {
        fn drop(&mut self) {
            FINISHING.store(true, SeqCst);
        }
    }
    let listener = Listener(SIGNALLED.subscribe());
    async move {
        let mut listener = listener;
        let _ = listener.0.wait_for(|signalled| *signalled).await;
    }
}

/// While one exists, no signal ends the process by force. It is for what only this process can clean up.
pub struct Hold(());

pub fn hold() -> Hold {
    HOLDS.fetch_add(1, SeqCst);
    Hold(())
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}

/// Starts the program anew in this process. As after a SIGKILL, every thread stops, each `process::Group` kills
/// itself, and the temporary folders are unlocked. The new program only removes them.
fn force() -> ! {
    let _ = std::env::current_exe().map(|program| Command::new(program).arg0(FORCED).exec());
    std::process::exit(Exit::Interrupted as i32)
}

/// Whether [`force`] started this program. If so, it first gives the children a moment to go, since they may still
/// write into the folders that are to be removed.
pub fn was_forced() -> bool {
    if std::env::args_os().next().is_none_or(|name| name != FORCED) {
        return false;
    }
    for _ in 0..30 {
        let mut ended = std::iter::from_fn(|| waitpid(None, Some(WaitPidFlag::WNOHANG)).ok());
        if !ended.any(|status| status == WaitStatus::StillAlive) {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
