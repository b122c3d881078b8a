//! The order in which manifests get their cases.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;
use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::hcl;

use super::{
    crd_fields,
    plain::Plain,
    schedule::{PATHS, Schedule},
    served::Served,
    source::Manifests,
};
use crate::explore::{
    case::{Case, Lifecycle},
    search::Search,
};

/// Where there is no other budget.
const DEFAULT_CASES: usize = 100;
/// One case in so many leaves the manifest as it is, while there are such cases.
const UNCHANGED_EVERY: usize = 4;

pub struct Walk<'a> {
    source: &'a Manifests<'a>,
    search: &'a Search<'a, Manifests<'a>>,
    schedule: Schedule,
    /// The path and both forms of each change that was drawn.
    met: HashSet<(Lifecycle, Value, Value)>,
    unchanged: VecDeque<Case>,
}

impl<'a> Walk<'a> {
    pub fn new(source: &'a Manifests<'a>, search: &'a Search<'a, Manifests<'a>>) -> Self {
        let objects = Vec::from_iter(source.served.iter().map(|served| (&served.object, &served.schema)));
        let paths = PATHS.into_iter().filter(|path| *path != Lifecycle::Upgrade || source.assignment.older.is_some());
        let schedule = Schedule::new(&objects, &Vec::from_iter(paths), source.assignment.report.borrow().seed);
        Self { source, search, schedule, met: HashSet::new(), unchanged: unchanged(source) }
    }

    pub async fn all(mut self) -> Result<()> {
        let mut creations = creations(&self.source.served);
        loop {
            let plain = Plain::open(self.source.assignment).await?;
            let mut cases = self.turn(&plain).await?;
            if cases.is_empty() {
                return plain.lease.release().await;
            }
            cases.append(&mut creations);
            self.fit_stand_ins(&cases, &plain).await?;
            plain.lease.release().await?;
            self.search.run(&cases).await?;
            self.search.group_failures();
        }
    }

    /// The next cases that the budget allows. A batch has only one path, so they fill the batches by a third.
    async fn turn(&mut self, plain: &Plain) -> Result<Vec<Case>> {
        let (most, mut cases) = (UNCHANGED_EVERY * self.source.assignment.request.batch_size.div_ceil(2), Vec::new());
        while cases.len() < most && self.search.cases_left(DEFAULT_CASES) > 0 {
            let is_turn_of_unchanged = (cases.len() + 1).is_multiple_of(UNCHANGED_EVERY) && !self.unchanged.is_empty();
            let changed = if is_turn_of_unchanged { None } else { self.draw(plain).await? };
            let Some(case) = changed.or_else(|| self.unchanged.pop_front()) else { break };
            cases.extend(self.search.affords(&case, DEFAULT_CASES)?.then_some(case));
        }
        Ok(cases)
    }

    /// The schedule's next case that is no repeat, and that the server allows.
    async fn draw(&mut self, plain: &Plain) -> Result<Option<Case>> {
        while let Some((mutation, case)) = self.schedule.draw().filter(|_| !self.search.trials.is_late()) {
            if let Some(both) = mutation.both_alternatives(&self.source.served[case.prototype].object)
                && plain.refuses_to_create(&both).await?.is_none()
            {
                continue;
            }
            if !self.met.insert((case.path, case.before.clone(), case.after.clone())) {
                continue;
            }
            if self.search.trials.is_known(&case)? || plain.refuses(&case).await?.is_none() {
                self.schedule.advance();
                return Ok(Some(case));
            }
            self.search.setting().dropped += 1;
        }
        Ok(None)
    }

    async fn fit_stand_ins(&self, cases: &[Case], plain: &Plain) -> Result<()> {
        let Some(stand_ins) = &self.source.stand_ins else { return Ok(()) };
        let with_crd = cases.iter().filter_map(|case| Some((self.source.served[case.prototype].crd.as_ref()?, case)));
        for users in with_crd.into_group_map_by(|(crd, _)| &crd.name).into_values() {
            stand_ins.fit(users[0].0, users.iter().map(|(_, case)| *case), plain).await?;
        }
        Ok(())
    }
}

/// Of each manifest as it is and, if that differs, with its lists typed. These do not count against `--cases`.
fn creations(served: &[Served]) -> Vec<Case> {
    let plain = served.iter().enumerate().map(|(index, served)| Case::create(index, &served.object));
    let typed = plain.clone().filter(|case| hcl::typed_expression(&case.before) != hcl::expression(&case.before));
    plain.chain(typed.map(|case| Case { path: Lifecycle::TypedLists, ..case })).collect()
}

/// The cases in which something happens around a manifest. The manifests take turns.
fn unchanged(source: &Manifests) -> VecDeque<Case> {
    let mut all = Vec::new();
    for (index, Served { object, crd, .. }) in source.served.iter().enumerate() {
        let on = |path| Case { path, ..Case::create(index, object) };
        let of_crd = crd.iter().flat_map(|crd| crd_fields::spare(&crd.object, object)).flat_map(|fields| {
            let at = vec![fields[0].in_object.to_string()];
            let case = |path| Case { crd_fields: fields.clone(), at: at.clone(), ..on(path) };
            [Lifecycle::CrdGains, Lifecycle::CrdLoses].map(case)
        });
        let second_writer = source.assignment.seeds.second_writer.as_ref().map(|_| on(Lifecycle::SecondWriter));
        all.extend([on(Lifecycle::Adopt)].into_iter().chain(second_writer).chain(of_crd).enumerate());
    }
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, case)| case).collect()
}
