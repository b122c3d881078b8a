//! The order in which typed resources get their cases.

use futures::{StreamExt, TryStreamExt, stream};
use tfconform_base::{error::Result, terminal};
use tfconform_judge::judge::batch::{Assessment, Ruling};

use super::{
    plan::{self, Place, Round, Variations},
    prototype::Prototype,
    source::Typed,
    variations::{Slot, Variation},
};
use crate::explore::{
    case::{Case, Lifecycle},
    request::{Assignment, nothing_to_explore},
    search::Search,
    show,
};

/// With no budget, the search makes one pass.
const NO_LIMIT: usize = usize::MAX;

pub struct Walk<'a> {
    pub source: &'a Typed<'a>,
    pub search: &'a Search<'a, Typed<'a>>,
}

impl<'a> Walk<'a> {
    pub async fn all(&self) -> Result<()> {
        let (Assignment { request, report, .. }, catalog) = (self.source.assignment, self.source.catalog);
        let prototypes = self.admit().await?;
        let [first, copies] = plan::places(&prototypes, catalog, request.shard);
        let mut random = fastrand::Rng::with_seed(report.borrow().seed);
        let at_once = request.batch_size.min(request.budget.cases.unwrap_or(usize::MAX));
        let mut in_chunks = |places| plan::chunks(places, at_once, &mut random);
        let has_budget = request.budget.cases.is_some() || request.budget.time.is_some();
        let rounds = Vec::from_iter(plan::ONE_PASS.iter().chain(plan::LATER.iter().filter(|_| has_budget)));

        let mut pass = in_chunks(first);
        self.round(*rounds[0], &pass).await?;
        // What cannot be set in one type may be valid in another that shares its block.
        let stand_ins = in_chunks(self.source.tally.borrow().stand_ins(&copies, catalog));
        self.round(*rounds[0], &stand_ins).await?;
        pass.extend(stand_ins);
        for round in &rounds[1..] {
            self.round(**round, &pass).await?;
        }
        let copies = in_chunks(copies);
        for round in rounds.iter().filter(|_| has_budget) {
            self.round(**round, &copies).await?;
        }
        Ok(())
    }

    /// `label` is a type, or a resource of the user's.
    pub fn leave_out(&self, label: &str, reason: &str) {
        self.search.setting().left_out.push(format!("{label} {reason}"));
        self.source.tally.borrow_mut().leave_out(label, reason);
    }

    /// The prototypes that can be created as they are.
    async fn admit(&self) -> Result<Vec<&'a Prototype<'a>>> {
        let (all, mut admitted, mut has_failures) = (&self.source.prototypes, Vec::new(), false);
        let assessments = self.run(&Vec::from_iter(all.iter().map(Prototype::plainest))).await?;
        for (prototype, assessment) in all.iter().zip(assessments) {
            let Some(refused) = assessment.filter(|assessment| !assessment.was_applied()) else {
                admitted.push(prototype);
                continue;
            };
            has_failures |= matches!(refused.ruling, Ruling::Failed(_));
            let label = prototype.origin.as_deref().unwrap_or(prototype.resource_type);
            self.leave_out(label, &format!("cannot be created: {}", refused.message().unwrap_or_default()));
        }
        for prototype in &admitted {
            for (names, _) in self.source.catalog.places(prototype.resource_type) {
                prototype.skip_reason(names).inspect(|reason| self.not_tried(prototype, names, reason));
            }
        }
        let (Assignment { report, older, .. }, seed) =
            (self.source.assignment, self.source.assignment.report.borrow().seed);
        let report = report.borrow();
        let setting = report.settings.last().expect("the search has added it");
        if admitted.is_empty() && !has_failures && setting.schema_changes.is_empty() {
            return Err(nothing_to_explore(&setting.left_out));
        }
        show::start(setting, admitted.len(), "resource", seed, older.is_some());
        Ok(admitted)
    }

    fn not_tried(&self, prototype: &Prototype, names: &[String], reason: &str) {
        self.source.tally.borrow_mut().not_tried(prototype.resource_type, names, reason);
    }

    async fn round(&self, round: Round, chunks: &[Vec<Place<'a>>]) -> Result<()> {
        let (bar, jobs) = (terminal::progress(chunks.len()), self.source.assignment.request.runner.options.jobs);
        let open = stream::iter(chunks).take_while(|_| std::future::ready(self.search.cases_left(NO_LIMIT) > 0));
        let explored = open.map(|chunk| async {
            self.chunk(round, chunk).await?;
            self.search.settle().await.inspect(|()| bar.inc(1))
        });
        explored.buffer_unordered(jobs).try_collect().await
    }

    async fn chunk(&self, (variations, paths): Round, places: &[Place<'a>]) -> Result<()> {
        let slots = self.find_values(places, variations).await?;
        let changes = match variations {
            Variations::None => Vec::new(),
            Variations::First => self.first_valid(&slots).await?,
            Variations::Further => {
                let further = self.valid(slots.iter().flat_map(Slot::further_changes).collect()).await?;
                let of_blocks = self.first_valid(slots.iter().filter(|slot| !slot.is_attribute())).await?;
                further.into_iter().flatten().chain(of_blocks).collect()
            }
        };
        let mut cases = Vec::new();
        for path in paths {
            let unchanged =
                slots.iter().filter(|_| variations == Variations::None).filter_map(|slot| slot.unchanged(*path));
            for case in changes.iter().flat_map(|change| change.cases(*path)).chain(unchanged) {
                if self.is_possible(&case) && self.search.affords(&case, NO_LIMIT)? {
                    cases.push(case);
                }
            }
        }
        self.run(&cases).await.map(drop)
    }

    fn is_possible(&self, case: &Case) -> bool {
        match case.path {
            Lifecycle::ImportBlock => !self.source.prototypes[case.prototype].seed.no_import,
            Lifecycle::Upgrade => self.source.assignment.older.is_some(),
            _ => true,
        }
    }

    /// Tries one value for each place at a time, until each has as many as it needs or has none left.
    async fn find_values(&self, places: &[Place<'a>], variations: Variations) -> Result<Vec<Slot<'a>>> {
        // The first round is about attributes. Their blocks come with them.
        let slots = places.iter().map(|(prototype, names)| Slot::new(prototype, names));
        let mut slots = Vec::from_iter(slots.filter(|slot| slot.is_attribute() || variations != Variations::First));
        let wanted = if variations == Variations::Further { 2 } else { 1 };
        loop {
            let probing = slots.iter_mut().filter_map(|slot| slot.probe(wanted).map(|probe| (slot, probe)));
            let (probing, probes): (Vec<_>, Vec<_>) = probing.unzip();
            if probes.is_empty() {
                break;
            }
            let Some(assessments) = Option::<Vec<_>>::from_iter(self.run(&probes).await?) else {
                return Ok(Vec::new());
            };
            probing.into_iter().zip(assessments).for_each(|(slot, assessment)| slot.learn(&assessment));
        }
        for slot in slots.iter().filter(|slot| slot.valid.is_empty()) {
            let reason = format!("has no valid value yet: {}", slot.refusal.as_deref().unwrap_or_default());
            self.not_tried(slot.prototype, slot.names, &reason);
        }
        Ok(slots)
    }

    /// For each slot, the first way to set it that is valid on both sides.
    async fn first_valid<'s>(&self, slots: impl IntoIterator<Item = &'s Slot<'a>>) -> Result<Vec<Variation>>
    where
        'a: 's,
    {
        let mut open: Vec<_> = slots.into_iter().map(|slot| (slot, slot.ways_to_set().into_iter())).collect();
        let mut found = Vec::new();
        while !open.is_empty() && !self.search.trials.is_late() {
            let mut ways = Vec::new();
            open.retain_mut(|(slot, own)| {
                let way = own.next();
                if way.is_none() {
                    self.not_tried(slot.prototype, slot.names, "has one valid value, and cannot be left out");
                }
                way.map(|way| ways.push(way)).is_some()
            });
            let mut valid = self.valid(ways).await?.into_iter();
            open.retain(|_| valid.next().flatten().map(|way| found.push(way)).is_none());
        }
        Ok(found)
    }

    /// Each variation, if both its sides can be created.
    async fn valid(&self, variations: Vec<Variation>) -> Result<Vec<Option<Variation>>> {
        let ends = self.run(&Vec::from_iter(variations.iter().flat_map(|variation| variation.ends.clone()))).await?;
        let are_valid =
            |ends: &[Option<Assessment>]| ends.iter().all(|end| end.as_ref().is_some_and(Assessment::was_applied));
        Ok(variations
            .into_iter()
            .zip(ends.chunks(2))
            .map(|(variation, ends)| are_valid(ends).then_some(variation))
            .collect())
    }

    async fn run(&self, cases: &[Case]) -> Result<Vec<Option<Assessment>>> {
        let assessments = self.search.run(cases).await?;
        for (case, assessment) in cases.iter().zip(&assessments).filter(|(case, _)| case.path != Lifecycle::Create) {
            let prototype = &self.source.prototypes[case.prototype];
            match assessment.as_ref().map(|assessment| &assessment.ruling) {
                Some(Ruling::Refused(why) | Ruling::Unsupported(why) | Ruling::Broken(why)) => {
                    self.not_tried(prototype, &case.at, why)
                }
                Some(_) => self.source.tally.borrow_mut().tried(prototype.resource_type, &case.at),
                None => {}
            }
        }
        Ok(assessments)
    }
}
