//! A module's run has its cluster to itself, so many such runs get several clusters: one for each lane.

use std::sync::Arc;

/// With fewer runs waiting, another cluster takes longer to start than it saves.
const LONG_QUEUE: usize = 8;

/// Each counts the runs that hold it.
pub struct Lanes(Vec<Arc<usize>>);

impl Lanes {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(Arc::new).collect())
    }

    /// A lane's number. The run is in its queue until this is dropped.
    pub fn join(&self) -> Arc<usize> {
        let queue = |lane: &&Arc<usize>| (Arc::strong_count(lane) - 1).max(LONG_QUEUE - 1);
        self.0.iter().min_by_key(queue).expect("at least one").clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_lane_opens_only_for_a_long_queue() {
        let lanes = Lanes::new(2);
        let held = Vec::from_iter((0..20).map(|_| lanes.join()));
        let numbers = Vec::from_iter(held.iter().map(|lane| **lane));
        assert_eq!(numbers, [&[0; 8][..], &[1; 8], &[0, 1, 0, 1]].concat());
        drop(held);
        assert_eq!(*lanes.join(), 0);
    }
}
