//! The cases that wait for a run. Those that different parts of the search ask for share their batches, since most of
//! a small batch's time goes into starting the engine and the provider.

use std::collections::HashSet;

use tokio::sync::watch;

use super::{case::Case, source::Company};

/// Well within the limit of a scenario's `hcl`.
const BYTES_IN_A_BATCH: usize = 200 << 10;

pub struct Ticket {
    pub case: Case,
    pub company: Company,
    /// By which the journal knows the case.
    pub digest: String,
    /// About that of its text in a scenario.
    pub length: usize,
}

#[derive(Default)]
pub struct Queue(watch::Sender<State>);

#[derive(Default)]
struct State {
    waiting: Vec<Ticket>,
    /// The digests of the cases that wait or run.
    open: HashSet<String>,
}

impl Queue {
    /// Adds the cases that are not there yet, and ends when all are closed.
    pub async fn pass(&self, tickets: Vec<Ticket>) {
        let digests = Vec::from_iter(tickets.iter().map(|ticket| ticket.digest.clone()));
        self.0.send_modify(|State { waiting, open }| {
            waiting.extend(tickets.into_iter().filter(|ticket| open.insert(ticket.digest.clone())));
        });
        self.until(|state| !digests.iter().any(|digest| state.open.contains(digest))).await;
    }

    pub async fn until_one_waits(&self) {
        self.until(|state| !state.waiting.is_empty()).await;
    }

    async fn until(&self, holds: impl FnMut(&State) -> bool) {
        self.0.subscribe().wait_for(holds).await.expect("the sender is in self");
    }

    /// The case that has waited longest, and others that may run with it. Too many for one batch are split evenly.
    pub fn next_batch(&self, batch_size: usize) -> Vec<Ticket> {
        let mut batch = Vec::new();
        self.0.send_modify(|State { waiting, .. }| {
            let Some((path, company)) = waiting.first().map(|first| (first.case.path, first.company.clone())) else {
                return;
            };
            let fits = |ticket: &Ticket| ticket.case.path == path && ticket.company == company;
            let lengths = Vec::from_iter(waiting.iter().filter(|ticket| fits(ticket)).map(|ticket| ticket.length));
            let fitting = BYTES_IN_A_BATCH / lengths.iter().fold(1, |longest, length| longest.max(*length));
            let most = company.most.min(batch_size).min(fitting).max(1);
            let size = lengths.len().div_ceil(lengths.len().div_ceil(most));
            batch.extend(waiting.extract_if(.., |ticket| fits(ticket)).take(size));
        });
        batch
    }

    pub fn close(&self, batch: &[Ticket]) {
        self.0.send_modify(|state| {
            for ticket in batch {
                state.open.remove(&ticket.digest);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;
    use crate::explore::case::Lifecycle;

    /// A word that starts with `u` is an update.
    fn tickets(digests: &str) -> Vec<Ticket> {
        let ticket = |digest: &str| {
            let path = if digest.starts_with('u') { Lifecycle::Update } else { Lifecycle::Create };
            let company = Company { key: String::new(), most: usize::MAX };
            Ticket { case: Case { path, ..Case::default() }, company, digest: digest.into(), length: 1 }
        };
        digests.split(' ').map(ticket).collect()
    }

    fn digests(batch: &[Ticket]) -> String {
        Vec::from_iter(batch.iter().map(|ticket| ticket.digest.as_str())).join(" ")
    }

    #[test]
    fn callers_share_a_batch_and_each_waits_for_all_its_cases() {
        let queue = Queue::default();
        let [mut one, mut other] = ["a u1 b", "b c"].map(|own| Box::pin(queue.pass(tickets(own))));
        let mut ended = || [&mut one, &mut other].map(|caller| caller.now_or_never().is_some());
        assert_eq!(ended(), [false, false]);
        let creates = queue.next_batch(50);
        assert_eq!((digests(&creates).as_str(), ended()), ("a b c", [false, false]));
        queue.close(&creates);
        assert_eq!(ended(), [false, true]);
        queue.close(&queue.next_batch(50));
        assert!(one.now_or_never().is_some() && queue.until_one_waits().now_or_never().is_none());
    }

    #[test]
    fn too_many_cases_are_split_evenly() {
        let queue = Queue::default();
        assert!(queue.pass(tickets("a b c d e")).now_or_never().is_none());
        assert_eq!([(); 3].map(|()| digests(&queue.next_batch(4))), ["a b c", "d e", ""]);
    }
}
