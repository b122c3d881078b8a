//! How many runs work at a time.
//!
//! A run can spend most of its time waiting: for a rollout, for a time-out, or for the rate limit of its provider's own
//! client. So beside the fixed slots there are spare ones, which are given out only while a core has nothing to do.

use std::time::Duration;

use tfconform_base::platform;
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

/// At most one spare slot is given out in this time, so that its run shows in the next measurement.
const MEASUREMENT: Duration = Duration::from_millis(100);

pub struct Slots {
    fixed: Semaphore,
    spare: Semaphore,
    next_in_line: Mutex<()>,
}

impl Slots {
    pub fn new(fixed: usize, spare: usize) -> Self {
        Self { fixed: Semaphore::new(fixed), spare: Semaphore::new(spare), next_in_line: Mutex::default() }
    }

    pub async fn acquire(&self) -> SemaphorePermit<'_> {
        let spare = async {
            let (_turn, slot) = (self.next_in_line.lock().await, self.spare.acquire().await);
            while !is_a_core_idle().await {}
            slot
        };
        let slot = tokio::select! {
            biased;
            slot = self.fixed.acquire() => slot,
            slot = spare => slot,
        };
        slot.expect("never closed")
    }
}

async fn is_a_core_idle() -> bool {
    let before = platform::idle_time();
    let began = std::time::Instant::now();
    tokio::time::sleep(MEASUREMENT).await;
    platform::idle_time().zip(before).is_some_and(|(after, before)| after.saturating_sub(before) > began.elapsed() / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn with_no_spare_slots_the_fixed_ones_are_the_limit() {
        let slots = Slots::new(1, 0);
        let first = slots.acquire().await;
        assert!(tokio::time::timeout(MEASUREMENT * 3, slots.acquire()).await.is_err());
        drop(first);
        let _second = slots.acquire().await;
    }
}
