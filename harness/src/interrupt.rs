//! Ctrl-C and its kin.

use tokio::signal::unix::{SignalKind, signal};

/// Starts listening now, and resolves at the first SIGINT, SIGTERM or SIGHUP.
///
/// Race it against the work with `tokio::select!`. Dropping the work's future ends its processes.
pub fn signalled() -> impl Future<Output = ()> {
    let [mut interrupt, mut terminate, mut hangup] =
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()]
            .map(|kind| signal(kind).expect("these signals can be handled"));
    async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    }
}
