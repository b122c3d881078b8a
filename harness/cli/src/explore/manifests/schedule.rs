//! The order of cases: every kind of change on every path, before any such pair comes again.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use serde_json::Value;

use super::{
    mutation::{Mutation, mutations},
    schema::KindSchema,
};
use crate::explore::case::{Case, Lifecycle, MutationKind};

/// Those that import alternate with the others, so that a change meets both sorts early.
pub const PATHS: [Lifecycle; 6] = [
    Lifecycle::ImportCommand,
    Lifecycle::Update,
    Lifecycle::ImportBlock,
    Lifecycle::Drift,
    Lifecycle::Adopt,
    Lifecycle::Upgrade,
];

#[derive(Clone, Copy)]
struct Candidate {
    prototype: usize,
    change: usize,
    rank: u8,
    backwards: bool,
}

/// One kind of change on one path, with the candidates that it has left.
struct Pair {
    path: Lifecycle,
    candidates: VecDeque<Candidate>,
}

pub struct Schedule {
    objects: Vec<(Value, Vec<Mutation>)>,
    pairs: VecDeque<Pair>,
}

impl Schedule {
    pub fn new(objects: &[(&Value, &KindSchema)], paths: &[Lifecycle], seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let objects: Vec<_> =
            objects.iter().map(|&(object, schema)| (object.clone(), mutations(object, schema, &mut rng))).collect();
        let mut by_kind: BTreeMap<MutationKind, Vec<Candidate>> = BTreeMap::new();
        for (prototype, (object, changes)) in objects.iter().enumerate() {
            for (index, change) in changes.iter().enumerate() {
                let rank = change.rank(object);
                let directions = [false, true].map(|backwards| Candidate { prototype, change: index, rank, backwards });
                by_kind.entry(change.kind).or_default().extend(directions);
            }
        }
        let mut kinds: Vec<Vec<Candidate>> = by_kind.into_values().collect();
        rng.shuffle(&mut kinds);
        kinds.sort_by_key(|candidates| candidates.iter().all(|candidate| candidate.rank > 0));

        // A Latin square: each round has every kind once, and moves each kind on to its next path.
        let first_path = rng.usize(..paths.len());
        let mut pairs = VecDeque::new();
        for round in 0..paths.len() {
            for (position, candidates) in kinds.iter().enumerate() {
                let path = paths[(first_path + round + position) % paths.len()];
                pairs.push_back(Pair { path, candidates: in_turns(candidates.clone(), objects.len(), &mut rng) });
            }
        }
        Self { objects, pairs }
    }

    /// The next candidate of the pair whose turn it is. The turn lasts until [`Self::advance`].
    pub fn draw(&mut self) -> Option<(Mutation, Case)> {
        while self.pairs.front()?.candidates.is_empty() {
            self.pairs.pop_front();
        }
        let pair = self.pairs.front_mut()?;
        let Candidate { prototype, change, backwards, .. } = pair.candidates.pop_front()?;
        let (object, changes) = &self.objects[prototype];
        let change = changes[change].clone();
        let (mut before, mut after) = (object.clone(), change.apply(object));
        if backwards {
            std::mem::swap(&mut before, &mut after);
        }
        let (path, at, crd_fields) = (pair.path, vec![change.at.to_string()], Vec::new());
        let case = Case { prototype, path, before, after, crd_fields, at, change: change.kind, backwards };
        Some((change, case))
    }

    /// The last draw counts as a case, so the next pair has its turn.
    pub fn advance(&mut self) {
        self.pairs.rotate_left(self.pairs.len().min(1));
    }
}

/// Each object's candidates by rank, with the objects taking turns so that a large one does not crowd out the rest.
fn in_turns(mut candidates: Vec<Candidate>, objects: usize, rng: &mut Rng) -> VecDeque<Candidate> {
    rng.shuffle(&mut candidates);
    candidates.sort_by_key(|candidate| candidate.rank);
    let mut seats: Vec<usize> = (0..objects).collect();
    rng.shuffle(&mut seats);
    let turn = |candidate: Candidate| {
        seats[candidate.prototype] += objects;
        (seats[candidate.prototype], candidate)
    };
    candidates.into_iter().map(turn).collect::<BTreeMap<_, _>>().into_values().collect()
}
