//! The order of cases: every kind of change on every path, before any such pair comes again.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use serde_json::Value;

use super::{
    case::{Case, Lifecycle},
    change::{Change, ChangeKind, changes},
    schema::KindSchema,
};

/// A case, and where it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Draw {
    /// The position of its object among those that the schedule was made for.
    pub subject: usize,
    pub change: Change,
    /// Whether the case goes from the changed object to the user's.
    pub backwards: bool,
    pub case: Case,
}

#[derive(Clone, Copy)]
struct Candidate {
    subject: usize,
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
    subjects: Vec<(Value, Vec<Change>)>,
    pairs: VecDeque<Pair>,
}

impl Schedule {
    pub fn new(subjects: &[(&Value, &KindSchema)], paths: &[Lifecycle], seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let subjects: Vec<_> =
            subjects.iter().map(|&(object, schema)| (object.clone(), changes(object, schema, &mut rng))).collect();
        let mut by_kind: BTreeMap<ChangeKind, Vec<Candidate>> = BTreeMap::new();
        for (subject, (object, changes)) in subjects.iter().enumerate() {
            for (index, change) in changes.iter().enumerate() {
                let rank = change.rank(object);
                let directions = [false, true].map(|backwards| Candidate { subject, change: index, rank, backwards });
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
                pairs.push_back(Pair { path, candidates: in_turns(candidates.clone(), subjects.len(), &mut rng) });
            }
        }
        Self { subjects, pairs }
    }

    /// The next candidate of the pair whose turn it is. The turn lasts until [`Self::advance`].
    pub fn draw(&mut self) -> Option<Draw> {
        while self.pairs.front()?.candidates.is_empty() {
            self.pairs.pop_front();
        }
        let pair = self.pairs.front_mut()?;
        let Candidate { subject, change, backwards, .. } = pair.candidates.pop_front()?;
        let (object, changes) = &self.subjects[subject];
        let change = changes[change].clone();
        let (mut before, mut after) = (object.clone(), change.apply(object));
        if backwards {
            std::mem::swap(&mut before, &mut after);
        }
        Some(Draw { subject, change, backwards, case: Case { path: pair.path, before, after, crd_fields: Vec::new() } })
    }

    /// The last draw counts as a case, so the next pair has its turn.
    pub fn advance(&mut self) {
        self.pairs.rotate_left(self.pairs.len().min(1));
    }
}

/// Each object's candidates by rank, with the objects taking turns so that a large one does not crowd out the rest.
fn in_turns(mut candidates: Vec<Candidate>, subjects: usize, rng: &mut Rng) -> VecDeque<Candidate> {
    rng.shuffle(&mut candidates);
    candidates.sort_by_key(|candidate| candidate.rank);
    let mut seats: Vec<usize> = (0..subjects).collect();
    rng.shuffle(&mut seats);
    let turn = |candidate: Candidate| {
        seats[candidate.subject] += subjects;
        (seats[candidate.subject], candidate)
    };
    candidates.into_iter().map(turn).collect::<BTreeMap<_, _>>().into_values().collect()
}
