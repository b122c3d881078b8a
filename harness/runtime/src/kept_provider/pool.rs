//! A provider's processes. One has one configuration for good, so each alias with other settings gets its own.

use std::{
    collections::HashMap,
    path::PathBuf,
    process::ExitStatus,
    sync::{Arc, OnceLock},
    time::Duration,
};

use bytes::Bytes;
use futures::future::select_all;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::OnceCell;

use super::process::{Launch, Process};

/// Settings that differ in each command, as a new token does, must not pile processes up.
const MOST_KEPT: usize = 8;
/// The engine can notice the end of a process before we do.
const END_LIMIT: Duration = Duration::from_secs(2);

pub struct Pool {
    pub launch: Launch,
    /// It takes the calls that come before a configuration.
    pub first: Arc<Member>,
    processes: Mutex<Vec<(Arc<Member>, Process)>>,
}

/// What the relay knows of one process.
#[derive(Default)]
pub struct Member {
    pub socket: PathBuf,
    configuration: OnceLock<Bytes>,
    /// Set once it has been asked for its schema.
    pub asked: OnceCell<()>,
    answers: Mutex<HashMap<(String, Bytes), Bytes>>,
}

impl Member {
    fn of(process: &Process) -> Arc<Self> {
        Arc::new(Self { socket: process.socket.clone(), ..Self::default() })
    }

    /// By method and message, its answers to the calls that it gets only once.
    pub fn answers(&self) -> MutexGuard<'_, HashMap<(String, Bytes), Bytes>> {
        self.answers.lock()
    }

    fn takes(&self, configuration: &Bytes) -> bool {
        self.configuration.get_or_init(|| configuration.clone()) == configuration
    }
}

impl Pool {
    pub fn new(launch: Launch, process: Process) -> Self {
        let first = Member::of(&process);
        Self { launch, processes: vec![(first.clone(), process)].into(), first }
    }

    fn processes(&self) -> MutexGuard<'_, Vec<(Arc<Member>, Process)>> {
        self.processes.lock()
    }

    /// The process for a message that configures the provider.
    pub async fn member_for(&self, configuration: &Bytes) -> Option<Arc<Member>> {
        loop {
            if let Some((member, _)) = self.processes().iter().find(|(member, _)| member.takes(configuration)) {
                return Some(member.clone());
            }
            let process = self.launch.process().await?;
            self.processes().push((Member::of(&process), process));
        }
    }

    pub fn is_running(&self) -> bool {
        self.processes().iter_mut().all(|(_, process)| matches!(process.child.try_wait(), Ok(None)))
    }

    pub fn is_crowded(&self) -> bool {
        self.processes().len() > MOST_KEPT
    }

    pub fn forget_answers(&self) {
        self.processes().iter().for_each(|(member, _)| member.answers().clear());
    }

    pub fn kill(&self) {
        self.processes().clear();
    }

    /// Ends all processes. If one has ended by itself, gives how, and the last of its standard error.
    pub async fn end(&self) -> Option<(ExitStatus, String)> {
        let mut processes = std::mem::take(&mut *self.processes());
        let ends = select_all(processes.iter_mut().map(|(_, process)| Box::pin(process.child.wait())));
        let (status, index, _) = tokio::time::timeout(END_LIMIT, ends).await.ok()?;
        Some((status.ok()?, processes.swap_remove(index).1.last_words().await))
    }
}
