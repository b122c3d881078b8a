//! One exploration of resource types, from the schema to the report.

use std::{cell::RefCell, time::Instant};

use futures::{StreamExt, TryStreamExt, stream};
use tfconform_base::{error::Result, terminal};
use tfconform_runtime::runner::Cell;

use super::{
    batch::Answer,
    breaking,
    case::{Case, Frame},
    catalog::Catalog,
    journal::Journal,
    plan::{self, Changes, Place, Round},
    resources::UserResource,
    results::{Results, settle},
    schema::resource_types,
    subject::Subject,
    trials::Trials,
    variations::{Slot, Variation},
};
use crate::{
    explore::{
        case::Lifecycle,
        input::nothing_to_explore,
        record::Report,
        search::Search,
        seeds::Seeds,
        setting::{self, Releases},
        show,
    },
    matrix::ShardChoice,
};

/// What to explore from the schema.
pub struct Request<'a> {
    /// Names of types, or `all`.
    pub types: &'a [String],
    pub resources: &'a [UserResource],
    pub shard: Option<ShardChoice>,
    pub batch_size: usize,
}

pub async fn explore(
    search: &Search<'_>,
    request: &Request<'_>,
    cell: &Cell,
    seeds: &Seeds,
    report: &mut Report,
) -> Result<()> {
    let runner = search.runner;
    let types = resource_types(&*runner.shapes(cell).await?);
    let releases = Releases::fetch(search, cell).await?;
    let old_types = match &releases.baseline {
        Some(provider) => resource_types(&*runner.shapes(&Cell { provider: provider.clone(), ..cell.clone() }).await?),
        None => Default::default(),
    };
    let is_wanted = |name: &str| {
        request.types.iter().any(|wanted| wanted == "all" || wanted == name)
            || request.resources.iter().any(|resource| resource.resource_type == name)
    };
    let schema_changes = breaking::changes(&old_types, &types, is_wanted);
    let catalog = Catalog::new(types, seeds);
    let chosen = plan::chosen(&catalog, request.types, &Vec::from_iter(old_types.keys()))?;

    let mut setting = setting::record(search, cell, &releases).await?;
    setting.schema_changes = schema_changes;
    let older = releases.older.as_ref().map(|older| &older.version);
    let conditions = (&setting.provider, &setting.baseline, &setting.engine, &setting.kubernetes, older);
    let conditions = serde_json::json!([conditions, runner.options.checks, seeds.files, env!("CARGO_PKG_VERSION")]);
    let trials = Trials {
        runner,
        cell,
        baseline: releases.baseline.as_ref(),
        catalog: &catalog,
        frame: Frame { source: &cell.provider.profile.source, seeds, older: releases.older.clone() },
        drafts: search.drafts,
        batch_size: request.batch_size,
        journal: RefCell::new(Journal::open(search.out, conditions.to_string())?),
    };
    let seed = report.seed;
    report.settings.push(setting);

    let of_types = chosen.iter().map(|name| ((*name).to_owned(), plan::subject(&catalog, seeds, name)));
    let of_files = request.resources.iter().map(|own| (own.label.clone(), plan::users_subject(&catalog, seeds, own)));
    let candidates: Vec<(String, Result<Subject, String>)> = of_types.chain(of_files).collect();
    let walk = Walk {
        search,
        trials: &trials,
        results: RefCell::new(Results::new(report, &catalog, &chosen)),
        began: Instant::now(),
    };
    for UserResource { label, computed, .. } in request.resources.iter().filter(|own| !own.computed.is_empty()) {
        walk.results
            .borrow_mut()
            .leave_out(label, &format!("is explored without what is computed: {}", computed.join(", ")));
    }
    let subjects = walk.admit(&candidates).await?;
    walk.start(&subjects, seed)?;

    let [first, copies] = plan::places(&subjects, &catalog, request.shard);
    let mut random = fastrand::Rng::with_seed(seed);
    let at_once = request.batch_size.min(search.budget.cases.unwrap_or(usize::MAX));
    let mut in_chunks = |places| plan::chunks(places, at_once, &mut random);
    let has_budget = search.budget.cases.is_some() || search.budget.time.is_some();
    let rounds = plan::ONE_PASS.iter().chain(plan::LATER.iter().filter(|_| has_budget));
    let rounds = Vec::from_iter(rounds.filter(|(_, path)| *path != Lifecycle::Upgrade || releases.older.is_some()));

    let mut pass = in_chunks(first);
    walk.round(*rounds[0], &pass).await?;
    // What cannot be set in one type may be valid in another that shares its block.
    let stand_ins = in_chunks(walk.results.borrow().tally.stand_ins(&copies, &catalog));
    walk.round(*rounds[0], &stand_ins).await?;
    pass.extend(stand_ins);
    for round in &rounds[1..] {
        walk.round(**round, &pass).await?;
    }
    let copies = in_chunks(copies);
    for round in rounds.iter().filter(|_| has_budget) {
        walk.round(**round, &copies).await?;
    }
    Ok(())
}

/// Goes through the rounds, within the budget.
struct Walk<'a, 'r> {
    search: &'a Search<'a>,
    trials: &'a Trials<'a>,
    results: RefCell<Results<'a, 'r>>,
    began: Instant,
}

impl<'a> Walk<'a, '_> {
    /// The subjects that can be created as they are.
    async fn admit(&self, candidates: &'a [(String, Result<Subject<'a>, String>)]) -> Result<Vec<&'a Subject<'a>>> {
        let mut creations = Vec::new();
        for (label, subject) in candidates {
            match subject {
                Ok(subject) => creations.push(Case::plainest(subject)),
                Err(reason) => self.results.borrow_mut().leave_out(label, reason),
            }
        }
        let mut subjects = Vec::new();
        for (case, answer) in creations.iter().zip(self.run(&creations).await?) {
            if answer.is_valid() {
                subjects.push(case.subject);
            } else {
                let label = case.subject.origin.as_deref().unwrap_or(case.subject.resource_type);
                let reason = format!("cannot be created: {}", answer.message().unwrap_or_default());
                self.results.borrow_mut().leave_out(label, &reason);
            }
        }
        Ok(subjects)
    }

    fn start(&self, subjects: &[&Subject], seed: u64) -> Result<()> {
        let mut results = self.results.borrow_mut();
        for subject in subjects {
            for (names, _) in self.trials.catalog.places(subject.resource_type) {
                subject
                    .skip_reason(names)
                    .inspect(|reason| results.tally.not_tried(subject.resource_type, names, reason));
            }
        }
        let has_failures = results.has_unsettled_groups();
        let setting = results.setting();
        if subjects.is_empty() && !has_failures && setting.schema_changes.is_empty() {
            return Err(nothing_to_explore(&setting.left_out));
        }
        show::start(setting, subjects.len(), "resource", seed, self.trials.frame.older.is_some());
        Ok(())
    }

    fn cases_left(&self) -> usize {
        let budget = &self.search.budget;
        let is_late = budget.time.is_some_and(|time| self.began.elapsed() >= time);
        if is_late { 0 } else { budget.cases.unwrap_or(usize::MAX).saturating_sub(self.results.borrow().spent) }
    }

    async fn round(&self, round: Round, chunks: &[Vec<Place<'a>>]) -> Result<()> {
        let (bar, jobs, began) = (terminal::progress(chunks.len()), self.search.runner.options.jobs, Instant::now());
        let open = stream::iter(chunks).take_while(|_| std::future::ready(self.cases_left() > 0));
        let explored = open.map(|chunk| async { self.chunk(round, chunk).await.inspect(|()| bar.inc(1)) });
        explored.buffer_unordered(jobs).try_collect::<()>().await?;
        self.results.borrow_mut().setting().seconds += began.elapsed().as_secs_f64();
        drop(bar);
        settle(&self.results, self.trials, self.search).await
    }

    async fn chunk(&self, (changes, path): Round, places: &[Place<'a>]) -> Result<()> {
        let slots = self.find_values(places, if changes == Changes::Further { 2 } else { 1 }, changes).await?;
        let mut cases: Vec<Case> = match changes {
            Changes::None => slots.iter().filter_map(|slot| slot.unchanged(path)).collect(),
            Changes::First => self.first_valid(&slots).await?.iter().flat_map(|way| way.cases(path)).collect(),
            Changes::Further => {
                let (attributes, blocks): (Vec<&Slot>, Vec<&Slot>) = slots.iter().partition(|slot| slot.is_attribute());
                let further = attributes.into_iter().chain(blocks.iter().copied()).flat_map(Slot::further_changes);
                let mut variations = self.valid(further.collect()).await?;
                variations.extend(self.first_valid(blocks).await?.into_iter().map(Some));
                variations.iter().flatten().flat_map(|variation| variation.cases(path)).collect()
            }
        };
        cases.retain(|case| case.path != Lifecycle::ImportBlock || case.subject.can_be_imported());
        let left = self.cases_left();
        let mut new = 0;
        cases.retain(|case| {
            let is_known = self.trials.known(case).is_some();
            new += usize::from(!is_known);
            is_known || new <= left
        });
        self.results.borrow_mut().spent += new.min(left);
        self.run(&cases).await?;
        self.results.borrow_mut().update_coverage();
        Ok(())
    }

    /// Tries one value for each place at a time, until each has as many as are `wanted` or has none left.
    async fn find_values(&self, places: &[Place<'a>], wanted: usize, changes: Changes) -> Result<Vec<Slot<'a>>> {
        let address = |subject: &Subject, names: &[String]| format!("{}.{}", subject.resource_type, names.join("."));
        let slot = |(subject, names): &Place<'a>| {
            Slot::new(subject, names, self.trials.journal.borrow().values(&address(subject, names)))
        };
        // The first round is about attributes. Their blocks come with them.
        let mut slots: Vec<Slot> =
            places.iter().map(slot).filter(|slot| slot.is_attribute() || changes != Changes::First).collect();
        loop {
            let probing = slots.iter_mut().filter_map(|slot| slot.probe(wanted).map(|probe| (slot, probe)));
            let (probing, probes): (Vec<_>, Vec<_>) = probing.unzip();
            if probes.is_empty() {
                break;
            }
            probing.into_iter().zip(self.run(&probes).await?).for_each(|(slot, answer)| slot.learn(&answer));
        }
        for slot in slots.iter().filter(|slot| slot.is_attribute()) {
            if slot.valid.is_empty() {
                let reason = format!("has no valid value yet: {}", slot.refusal.as_deref().unwrap_or_default());
                self.results.borrow_mut().tally.not_tried(slot.subject.resource_type, slot.names, &reason);
            } else if slot.subject.origin.is_none() {
                self.trials.journal.borrow_mut().add_values(&address(slot.subject, slot.names), &slot.valid)?;
            }
        }
        Ok(slots)
    }

    /// For each slot, the first way to set it that is valid on both sides.
    async fn first_valid<'s>(&self, slots: impl IntoIterator<Item = &'s Slot<'a>>) -> Result<Vec<Variation<'a>>>
    where
        'a: 's,
    {
        let mut open: Vec<_> = slots.into_iter().map(|slot| (slot, slot.ways_to_set().into_iter())).collect();
        let mut found = Vec::new();
        while !open.is_empty() {
            let mut ways = Vec::new();
            open.retain_mut(|(slot, own)| {
                let way = own.next();
                if way.is_none() {
                    let reason = "has one valid value, and cannot be left out";
                    self.results.borrow_mut().tally.not_tried(slot.subject.resource_type, slot.names, reason);
                }
                way.map(|way| ways.push(way)).is_some()
            });
            let mut valid = self.valid(ways).await?.into_iter();
            open.retain(|_| valid.next().flatten().map(|way| found.push(way)).is_none());
        }
        Ok(found)
    }

    /// Each variation, if both its sides can be created.
    async fn valid(&self, variations: Vec<Variation<'a>>) -> Result<Vec<Option<Variation<'a>>>> {
        let ends = self.run(&Vec::from_iter(variations.iter().flat_map(|variation| variation.ends.clone()))).await?;
        let checked = variations.into_iter().zip(ends.chunks(2));
        Ok(checked.map(|(variation, ends)| ends.iter().all(Answer::is_valid).then_some(variation)).collect())
    }

    async fn run(&self, cases: &[Case<'a>]) -> Result<Vec<Answer>> {
        let known: Vec<bool> = cases.iter().map(|case| self.trials.known(case).is_some()).collect();
        let answers = self.trials.answers(cases).await?;
        for ((case, answer), was_known) in cases.iter().zip(&answers).zip(known) {
            self.results.borrow_mut().add(case, answer, was_known);
        }
        Ok(answers)
    }
}
