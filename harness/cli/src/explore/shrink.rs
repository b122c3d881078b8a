//! Cutting a failing case down, in rounds. The candidates of a round can share one batch.

use tfconform_base::json::FieldPath;

use super::{
    case::{Case, Lifecycle},
    cut::{self, Cut},
};

const MOST_CUTS_IN_A_ROUND: usize = 50;

enum Round {
    /// Simpler paths, and the case without its change.
    Paths,
    /// Each of the outermost cuts that are still open.
    Singles(Vec<Cut>),
    /// Of the cuts that kept the failure: all, all but the last, and so on.
    Together(Vec<Cut>),
}

pub struct Shrinker<F> {
    /// The simplest case yet that fails.
    pub best: Case,
    /// The case that the cuts are places of.
    uncut: Case,
    may_cut: F,
    open: Vec<Cut>,
    made: Vec<Cut>,
    round: Round,
}

impl<F: Fn(&Case, &FieldPath) -> bool> Shrinker<F> {
    pub fn new(failing: Case, may_cut: F) -> Self {
        let (best, open, made) = (failing.clone(), Vec::new(), Vec::new());
        let mut shrinker = Self { best, uncut: failing, may_cut, open, made, round: Round::Paths };
        if shrinker.candidates().is_empty() {
            shrinker.learn(&[]);
        }
        shrinker
    }

    /// The cases to try next. There are none when it is done.
    pub fn candidates(&self) -> Vec<Case> {
        let without = |cuts: &[Cut]| cut::without(&self.uncut, self.made.iter().chain(cuts));
        match &self.round {
            Round::Paths => simpler_paths(&self.best),
            Round::Singles(cuts) => cuts.chunks(1).map(without).collect(),
            Round::Together(cuts) => (2..=cuts.len()).rev().map(|count| without(&cuts[..count])).collect(),
        }
    }

    /// Takes for each candidate whether it is valid and fails in the same way. Says which is now the best, if any.
    pub fn learn(&mut self, fails: &[bool]) -> Option<usize> {
        let first = fails.iter().position(|fails| *fails);
        if let Some(first) = first {
            self.best = self.candidates().swap_remove(first);
        }
        match std::mem::replace(&mut self.round, Round::Paths) {
            Round::Paths if first.is_some() && self.best.crd_fields.len() > 1 => return first,
            Round::Paths => {
                self.uncut = self.best.clone();
                self.open = cut::cuts(&self.uncut, |place| (self.may_cut)(&self.uncut, place));
            }
            Round::Singles(cuts) => {
                let harmless =
                    Vec::from_iter(cuts.into_iter().zip(fails).filter_map(|(cut, fails)| fails.then_some(cut)));
                if harmless.len() > 1 {
                    self.round = Round::Together(harmless);
                    return first;
                }
                self.made.extend(harmless);
            }
            Round::Together(mut cuts) => {
                // The cut after these took the failure away, or made the case invalid. The others get another try.
                let rest = cuts.split_off(first.map_or(1, |first| cuts.len() - first));
                self.made.extend(cuts);
                self.open.splice(..0, rest.into_iter().skip(1));
            }
        }
        self.round = Round::Singles(self.outermost());
        first
    }

    fn outermost(&mut self) -> Vec<Cut> {
        let mut taken: Vec<Cut> = Vec::new();
        self.open.retain(|cut| {
            if self.made.iter().any(|made| made.covers(cut)) {
                return false;
            }
            let waits = taken.len() == MOST_CUTS_IN_A_ROUND || taken.iter().any(|outer| outer.covers(cut));
            // The case without its change has been tried.
            if !waits && cut::without(&self.uncut, self.made.iter().chain([cut])).changes() == self.uncut.changes() {
                taken.push(cut.clone());
            }
            waits
        });
        taken
    }
}

/// From the simplest on.
fn simpler_paths(case: &Case) -> Vec<Case> {
    let Case { path, before, after, crd_fields, .. } = case;
    if *path >= Lifecycle::Read {
        return Vec::new();
    }
    if !crd_fields.is_empty() {
        let halves = crd_fields.chunks(crd_fields.len().div_ceil(2)).filter(|_| crd_fields.len() > 1);
        let halves = halves.map(|half| Case { crd_fields: half.to_vec(), ..case.clone() });
        return [case.on(Lifecycle::Create, before, before)].into_iter().chain(halves).collect();
    }
    let mut all = Vec::from(case.ends());
    // On the drift path the provider's own change is the one back.
    let (from, to) = if *path == Lifecycle::Drift { (after, before) } else { (before, after) };
    all.extend(case.changes().then(|| case.on(Lifecycle::Update, from, to)));
    let by_command = *path == Lifecycle::Adopt || (*path == Lifecycle::ImportBlock && case.changes());
    let paths = by_command.then_some(Lifecycle::ImportCommand).into_iter().chain([*path]);
    for path in paths.filter(|path| !matches!(path, Lifecycle::Update | Lifecycle::Drift)) {
        all.extend([(before, before), (after, after), (before, after)].map(|(from, to)| case.on(path, from, to)));
    }
    all.dedup();
    all.retain(|other| other != case);
    all
}
