//! The cases of an exploration of manifests, in their order.

use std::{
    collections::{HashSet, VecDeque},
    time::Instant,
};

use tfconform_base::error::Result;

use super::{
    case::{Case, Lifecycle},
    case_runner::CaseRunner,
    change::ChangeKind,
    crd_fields,
    schedule::Schedule,
};

/// One case in so many leaves the manifest as it is, while there are such cases.
const UNCHANGED_EVERY: usize = 4;

/// A valid case, and how the report names its change.
pub struct Drawn {
    pub subject: usize,
    pub case: Case,
    pub change: ChangeKind,
    pub at: String,
    pub backwards: bool,
}

/// The schedule, without its repeats and the cases that the server refuses.
pub struct Source<'a> {
    runner: &'a CaseRunner<'a>,
    schedule: Schedule,
    unchanged: VecDeque<Drawn>,
    seen: HashSet<Case>,
    pub given: usize,
    pub dropped: usize,
}

impl<'a> Source<'a> {
    pub fn new(runner: &'a CaseRunner<'a>, seed: u64) -> Self {
        let subjects: Vec<_> = runner.subjects.iter().map(|subject| (&subject.object, &subject.schema)).collect();
        let mut paths = Lifecycle::EXPLORED.to_vec();
        paths.retain(|path| *path != Lifecycle::Upgrade || runner.older.is_some());
        let (schedule, unchanged) = (Schedule::new(&subjects, &paths, seed), unchanged(runner));
        Self { runner, schedule, unchanged, seen: HashSet::new(), given: 0, dropped: 0 }
    }

    pub async fn next(&mut self, deadline: Option<Instant>) -> Result<Option<Drawn>> {
        let has_time = || deadline.is_none_or(|end| Instant::now() < end);
        let is_turn_of_unchanged = (self.given + 1).is_multiple_of(UNCHANGED_EVERY) && !self.unchanged.is_empty();
        let changed = if is_turn_of_unchanged { None } else { self.next_changed(has_time).await? };
        let next = changed.or_else(|| self.unchanged.pop_front().filter(|_| has_time()));
        self.given += usize::from(next.is_some());
        Ok(next)
    }

    async fn next_changed(&mut self, has_time: impl Fn() -> bool) -> Result<Option<Drawn>> {
        while let Some(draw) = self.schedule.draw().filter(|_| has_time()) {
            let subject = &self.runner.subjects[draw.subject];
            if let Some(both) = draw.change.both_alternatives(&subject.object)
                && self.runner.refusal_to_create(subject, &both).await?.is_none()
            {
                continue;
            }
            if !self.seen.insert(draw.case.clone()) {
                continue;
            }
            if self.runner.refusal(subject, &draw.case).await?.is_none() {
                self.schedule.advance();
                let (change, at) = (draw.change.kind, draw.change.at.to_string());
                return Ok(Some(Drawn {
                    subject: draw.subject,
                    case: draw.case,
                    change,
                    at,
                    backwards: draw.backwards,
                }));
            }
            self.dropped += 1;
        }
        Ok(None)
    }
}

/// The cases in which something happens around a manifest. The subjects take turns.
fn unchanged(runner: &CaseRunner) -> VecDeque<Drawn> {
    let mut all = Vec::new();
    for (index, subject) in runner.subjects.iter().enumerate() {
        let on = |path| Case { path, ..Case::create(&subject.object) };
        let sorts = subject.crd.iter().flat_map(|crd| crd_fields::spare(&crd.object, &subject.object));
        let of_crd = sorts.flat_map(|fields| {
            [Lifecycle::CrdGains, Lifecycle::CrdLoses].map(|path| Case { crd_fields: fields.clone(), ..on(path) })
        });
        let second_writer = runner.second_writer.as_ref().map(|_| on(Lifecycle::SecondWriter));
        let cases = [on(Lifecycle::Adopt)].into_iter().chain(second_writer).chain(of_crd);
        all.extend(cases.enumerate().map(|(turn, case)| {
            let at = case.crd_fields.first().map(|field| field.in_object.to_string()).unwrap_or_default();
            (turn, Drawn { subject: index, case, change: ChangeKind::Nothing, at, backwards: false })
        }));
    }
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, drawn)| drawn).collect()
}
