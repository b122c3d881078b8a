//! Locks on the names that a cluster has only once. Runs that want the same name take turns.

use std::collections::HashMap;

use tokio::sync::watch;

use super::FixedNames;

/// All runs share this name, but for one that may use any name.
const WHOLE_CLUSTER: &str = "*";

/// For each name in use: the definition that is shared, and by how many.
type Held = HashMap<String, (Option<String>, usize)>;

#[derive(Default)]
pub struct NameLocks(watch::Sender<Held>);

/// Frees the names when it is dropped.
pub struct Lock {
    locks: watch::Sender<Held>,
    pub fixed: FixedNames,
}

impl NameLocks {
    /// Takes all the names at once, so two runs can never each hold what the other waits for.
    pub async fn acquire(&self, fixed: FixedNames) -> Lock {
        let mut names = fixed.names.clone();
        names.insert(WHOLE_CLUSTER.into(), (!fixed.is_open).then(String::new));
        let take = |held: &mut Held| {
            let is_free = |(name, wanted): (&String, &Option<String>)| {
                held.get(name).is_none_or(|(shared, _)| wanted.is_some() && shared == wanted)
            };
            let free = names.iter().all(is_free);
            if free {
                names.iter().for_each(|(name, wanted)| held.entry(name.clone()).or_insert((wanted.clone(), 0)).1 += 1);
            }
            free
        };
        let mut changes = self.0.subscribe();
        while !self.0.send_if_modified(take) {
            changes.changed().await.expect("the sender is in self");
        }
        Lock { locks: self.0.clone(), fixed }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.locks.send_modify(|held| {
            held.retain(|name, (_, users)| {
                *users -= usize::from(name == WHOLE_CLUSTER || self.fixed.names.contains_key(name));
                *users > 0
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn names(digest: Option<&str>) -> FixedNames {
        FixedNames { names: [("crd".to_owned(), digest.map(str::to_owned))].into(), ..FixedNames::default() }
    }

    #[test]
    fn only_equal_definitions_share_a_name() {
        let locks = NameLocks::default();
        let acquire = |digest| locks.acquire(names(digest)).now_or_never();
        let both = [acquire(Some("old")).unwrap(), acquire(Some("old")).unwrap()];
        assert!(acquire(Some("new")).is_none() && acquire(None).is_none());
        drop(both);
        let _alone = acquire(None).unwrap();
        assert!(acquire(None).is_none());
    }

    #[test]
    fn a_run_that_may_use_any_name_runs_alone() {
        let locks = NameLocks::default();
        let acquire = |is_open| locks.acquire(FixedNames { is_open, ..FixedNames::default() }).now_or_never();
        let both = [acquire(false).unwrap(), acquire(false).unwrap()];
        assert!(acquire(true).is_none());
        drop(both);
        let _alone = acquire(true).unwrap();
        assert!(acquire(false).is_none() && acquire(true).is_none());
    }
}
