//! The order in which typed resources get their cases.

use futures::{
    StreamExt, TryStreamExt,
    future::{try_join, try_join_all},
    stream,
};
use itertools::Itertools;
use tfconform_base::{Result, terminal};
use tfconform_judge::judge::batch::{Assessment, Effect, Ruling, Sign};

use super::{
    edges,
    plan::{self, Place, Places, Round, Variations},
    prototype::Prototype,
    source::Typed,
    variations::{Slot, Variation, each_unchanged},
};
use crate::explore::{
    case::{Case, Lifecycle, MutationKind},
    request::{Assignment, nothing_to_explore},
    search::Search,
    show,
};

/// With no budget, the search makes one pass.
const NO_LIMIT: usize = usize::MAX;
/// With more chunks under way the batches are fuller. But a budget would end with each of them half done.
const CHUNKS_FOR_A_JOB: usize = 4;

pub struct Walk<'a> {
    pub source: &'a Typed<'a>,
    pub search: &'a Search<'a, Typed<'a>>,
}

impl<'a> Walk<'a> {
    pub async fn all(&self) -> Result<()> {
        let (request, catalog) = (self.source.assignment.request, self.source.catalog);
        let admitted = self.admit().await?;
        let prototypes = Vec::from_iter(admitted.iter().map(|(prototype, _)| *prototype));
        let places = Places::of(&prototypes, catalog, &self.source.old_types, request.shard);
        let own = prototypes.iter().filter(|prototype| plan::is_in(request.shard, prototype.resource_type));
        let waiting = Vec::from_iter(own.flat_map(|prototype| prototype.waiting()));
        let others = async {
            self.breadth(&admitted, &places.one_each).await?;
            self.attributes(places).await
        };
        // The cases that wait leave the machine idle, so nothing waits for them.
        try_join(self.run(&waiting), others).await.map(drop)
    }

    async fn attributes(&self, places: Places<'a>) -> Result<()> {
        let (Assignment { request, report, .. }, catalog) = (self.source.assignment, self.source.catalog);
        let mut random = fastrand::Rng::with_seed(report.borrow().seed);
        let at_once = request.batch_size.min(request.budget.cases.unwrap_or(usize::MAX));
        let mut in_chunks = |places| plan::chunks(places, at_once, &mut random);
        let changed = in_chunks(places.changed);
        let [opening, unchanged, further] = plan::ONE_PASS;
        self.rounds(&[(opening, &changed)]).await?;
        self.rounds(&[(unchanged, &changed), (further, &changed)]).await?;
        let (first, mut pass) = (plan::SET_AND_REMOVE, in_chunks(places.own));
        self.rounds(&[(opening, &pass), (first, &in_chunks(places.samples))]).await?;
        let shared = in_chunks(places.shared);
        self.rounds(&[(first, &shared)]).await?;
        // What cannot be set in one type may be valid in another that shares its block.
        let stand_ins = in_chunks(self.source.tally.borrow().stand_ins(&places.copies, catalog));
        self.rounds(&[(first, &stand_ins)]).await?;
        pass.extend(shared.into_iter().chain(stand_ins));
        self.rounds(&[(unchanged, &pass), (further, &pass)]).await?;
        if request.budget.is_limited() {
            let (pass, copies) = ([changed, pass].concat(), in_chunks(places.copies));
            self.rounds(&plan::LATER.map(|round| (round, &pass))).await?;
            for round in plan::ONE_PASS.into_iter().chain(plan::LATER) {
                self.rounds(&[(round, &copies)]).await?;
            }
        }
        Ok(())
    }

    /// Takes each prototype through each path once. `admitted` says how many objects each makes. These cases do not
    /// count against `--cases`.
    async fn breadth(&self, admitted: &[(&Prototype<'_>, usize)], one_each: &[Place<'a>]) -> Result<()> {
        let (shard, mut cases) = (self.source.assignment.request.shard, Vec::new());
        for (prototype, objects) in admitted.iter().filter(|(prototype, _)| plan::is_in(shard, prototype.resource_type))
        {
            let paths = match prototype.is_data() {
                true => vec![(Lifecycle::Read, true), (Lifecycle::ReadAbsent, prototype.host.is_some())],
                false => vec![
                    (Lifecycle::ImportBlock, true),
                    (Lifecycle::Upgrade, true),
                    (Lifecycle::UpgradeOldest, self.source.assignment.oldest().is_some()),
                    (Lifecycle::Gone, *objects == 1),
                    (Lifecycle::Outage, true),
                    (Lifecycle::NewFiles, !self.source.assignment.seeds.new_files.is_empty()),
                ],
            };
            let paths = paths.into_iter().filter(|(_, applies)| *applies);
            cases.extend(paths.map(|(path, _)| Case { path, change: MutationKind::Nothing, ..prototype.plainest() }));
        }
        cases.retain(|case| self.is_possible(case));
        let updates = async {
            let changes = self.first_valid(&self.find_values(one_each, Variations::First).await?).await?;
            self.run(&Vec::from_iter(changes.iter().flat_map(|change| change.cases(Lifecycle::Update)))).await
        };
        // Its failures become findings with those of the next cases, which are worth more than a smaller finding.
        try_join(updates, self.run(&cases)).await.map(drop)
    }

    /// `label` is a type, or a resource of the user's.
    pub fn leave_out(&self, label: &str, reason: &str) {
        self.search.setting().left_out.push(format!("{label} {reason}"));
        self.source.tally.borrow_mut().leave_out(label, reason);
    }

    /// The resources that can be created as they are, with the number of their objects, and the data sources that have
    /// something to read.
    async fn admit(&self) -> Result<Vec<(&'a Prototype<'a>, usize)>> {
        let (sources, resources): (Vec<_>, Vec<_>) = self.source.prototypes.iter().partition(|own| own.is_data());
        let assessments = self.run(&Vec::from_iter(resources.iter().map(|own| own.plainest()))).await?;
        let (mut admitted, mut has_failures) = (Vec::new(), false);
        for (prototype, assessment) in resources.into_iter().zip(assessments.into_iter().map(Option::unwrap_or_default))
        {
            if assessment.was_applied() {
                admitted.push((prototype, assessment.object_count));
                continue;
            }
            has_failures |= matches!(assessment.ruling, Ruling::Failed(_));
            let label = prototype.origin.as_deref().unwrap_or(prototype.resource_type);
            self.leave_out(label, &format!("cannot be created: {}", assessment.message().unwrap_or_default()));
        }
        // A fault in these creations is not the data source's, so they stay out of the report.
        let (hosted, others): (Vec<_>, Vec<_>) = sources.into_iter().partition(|source| source.host.is_some());
        let hosts = self.search.trials.run(&Vec::from_iter(hosted.iter().map(|source| source.plainest()))).await?;
        for (source, host) in hosted.into_iter().zip(hosts) {
            match host.map(|host| host.assessment).filter(|host| !host.was_applied()) {
                Some(host) => {
                    let why = host.message().unwrap_or_default();
                    self.leave_out(source.resource_type, &format!("reads an object that cannot be created: {why}"));
                }
                None => admitted.push((source, 0)),
            }
        }
        admitted.extend(others.into_iter().map(|source| (source, 0)));
        for (prototype, _) in &admitted {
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
        show::start(setting, admitted.len(), "type", seed, older.is_some());
        Ok(admitted)
    }

    fn not_tried(&self, prototype: &Prototype, names: &[String], reason: &str) {
        self.source.tally.borrow_mut().not_tried(prototype.resource_type, names, reason);
    }

    /// None of these needs the results of another, so each begins while the one before it ends.
    async fn rounds(&self, rounds: &[(Round, &Vec<Vec<Place<'a>>>)]) -> Result<()> {
        let chunks = Vec::from_iter(rounds.iter().flat_map(|(round, all)| all.iter().map(|chunk| (*round, chunk))));
        let (bar, request) = (terminal::progress(chunks.len()), self.source.assignment.request);
        let at_once = request.runner.options.jobs * if request.budget.is_limited() { 1 } else { CHUNKS_FOR_A_JOB };
        let open = stream::iter(chunks).take_while(|_| std::future::ready(self.search.cases_left(NO_LIMIT) > 0));
        let explored = open.map(async |(round, chunk)| {
            self.chunk(round, chunk).await?;
            self.search.group_failures();
            bar.inc(1);
            Ok(())
        });
        explored.buffer_unordered(at_once).try_collect().await
    }

    async fn chunk(&self, (variations, paths): Round, places: &[Place<'a>]) -> Result<()> {
        let is_open = |(prototype, names): &&Place| {
            let is_broken = self.source.blocks.borrow().is_broken(prototype.index, Lifecycle::Update, names);
            is_broken.then(|| self.not_tried(prototype, names, "is in a block whose changes all fail")).is_none()
        };
        let places = Vec::from_iter(places.iter().filter(is_open).copied());
        let opened = places.iter().filter(|_| variations == Variations::Opening);
        let unusual = Vec::from_iter(opened.flat_map(|(prototype, names)| Slot::new(prototype, names).unusual()));
        let usual = async {
            let slots = self.find_values(&places, variations).await?;
            let opened = if variations == Variations::Opening { &slots[..] } else { &[] };
            try_join(self.together(opened), self.vary(&slots, (variations, paths))).await
        };
        try_join(usual, self.run(&unusual)).await.map(drop)
    }

    async fn vary(&self, slots: &[Slot<'a>], (variations, paths): Round) -> Result<()> {
        let changes = match variations {
            Variations::None => {
                return try_join_all(paths.iter().map(|path| self.unchanged(slots, *path))).await.map(drop);
            }
            Variations::Opening | Variations::First => self.first_valid(slots).await?,
            Variations::Further => {
                let further = self.valid(slots.iter().flat_map(Slot::further_changes).collect());
                let (further, ()) = try_join(further, self.edges(slots)).await?;
                let of_blocks = self.first_valid(slots.iter().filter(|slot| !slot.is_attribute())).await?;
                further.into_iter().flatten().chain(of_blocks).collect()
            }
        };
        let cases = paths.iter().flat_map(|path| changes.iter().flat_map(|change| change.cases(*path)));
        self.run_within_budget(cases.filter(|case| !self.is_near_repeat(case)).collect()).await.map(drop)
    }

    /// Once setting an attribute has had an effect, a change back to its first value adds little. It waits for a budget.
    fn is_near_repeat(&self, case: &Case) -> bool {
        let source = self.source;
        case.backwards
            && matches!(case.change, MutationKind::Scalar | MutationKind::Zero)
            && !source.assignment.request.budget.is_limited()
            && source.tally.borrow().has_effect(&source.prototypes[case.prototype], &case.at)
    }

    /// Takes each slot's first value on a path.
    async fn unchanged(&self, slots: &[Slot<'a>], path: Lifecycle) -> Result<()> {
        let (attributes, mut blocks): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| slot.is_attribute());
        // A block without its optional attributes shows a default that has changed since the baseline.
        let request = self.source.assignment.request;
        blocks.retain(|_| (path == Lifecycle::Upgrade && request.baseline.is_some()) || request.budget.is_limited());
        let by_block = attributes.into_iter().into_group_map_by(|slot| (slot.prototype.index, slot.block()));
        let by_block = by_block.into_iter().sorted_by_key(|(block, _)| *block);
        let siblings = try_join_all(by_block.map(|(_, own)| self.siblings(own, path)));
        try_join(siblings, self.run_within_budget(each_unchanged(&blocks, path))).await.map(drop)
    }

    /// The attributes of one block take a path together, and each alone only if that fails.
    async fn siblings(&self, slots: Vec<&Slot<'a>>, path: Lifecycle) -> Result<()> {
        let (prototype, at) = (slots[0].prototype, slots[0].block().to_vec());
        let all = Case { path, at, ..self.all_at_once(slots.iter().copied(), prototype) };
        let (held, others): (Vec<_>, Vec<_>) = slots.into_iter().partition(|slot| slot.is_held_by(&all.after));
        let [held, others] = [held, others].map(|slots| each_unchanged(&slots, path));
        let first = held.iter().find(|one| one.after == all.after).cloned().unwrap_or(all);
        let first = Vec::from_iter((held.len() > 1).then_some(first));
        match &try_join(self.run_within_budget(first), self.run_within_budget(others)).await?.0[..] {
            [Some(all)] if all.ruling == Ruling::Passed && !all.is_restless && all.remark.is_none() => {
                held.iter().for_each(|case| self.source.tally.borrow_mut().tried(prototype, case, all));
                Ok(())
            }
            _ => self.run_within_budget(held).await.map(drop),
        }
    }

    /// The creation with the first values of these slots. The baseline must be able to run it, or any fault of one old
    /// attribute would count as new.
    fn all_at_once<'s>(&self, slots: impl Iterator<Item = &'s Slot<'s>>, prototype: &Prototype) -> Case {
        let old = self.source.old_types.get(prototype.resource_type);
        let slots = slots.filter(|slot| old.is_none_or(|old| prototype.schema.is_written_as(old, slot.names)));
        let form = slots.fold(prototype.base.clone(), |form, slot| slot.added_to(form));
        Case { change: MutationKind::Together, ..Case::create(prototype.index, &form) }
    }

    async fn run_within_budget(&self, cases: Vec<Case>) -> Result<Vec<Option<Assessment>>> {
        let mut afforded = Vec::new();
        for case in cases {
            if self.is_possible(&case) && self.search.affords(&case, NO_LIMIT)? {
                afforded.push(case);
            }
        }
        self.run(&afforded).await
    }

    /// Creates each prototype with the values of all its slots at once, and takes that on other paths. One such case
    /// does the work of a case for each attribute.
    async fn together(&self, slots: &[Slot<'a>]) -> Result<()> {
        let creation = |own: &[Slot]| {
            let case = self.all_at_once(own.iter(), own[0].prototype);
            (own.len() > 1 && case.after != own[0].prototype.base).then_some(case)
        };
        let by_prototype = slots.chunk_by(|one, other| one.prototype.index == other.prototype.index);
        let creations = Vec::from_iter(by_prototype.filter_map(creation));
        let is_valid = |own: &Assessment| {
            own.ruling == Ruling::Passed || own.symptoms().first().is_some_and(|first| first.sign != Sign::Refusal)
        };
        let assessments = self.run(&creations).await?;
        let valid = creations.iter().zip(assessments).filter(|(_, own)| own.as_ref().is_some_and(is_valid));
        let paths = [Lifecycle::Upgrade, Lifecycle::Unknown, Lifecycle::ImportBlock];
        let cases = valid.flat_map(|(case, _)| paths.map(|path| Case { path, ..case.clone() }));
        self.run_within_budget(cases.collect()).await.map(drop)
    }

    fn is_possible(&self, case: &Case) -> bool {
        let own = &self.source.prototypes[case.prototype];
        let fits = match case.path {
            Lifecycle::ImportBlock => !own.seed.no_import,
            Lifecycle::Upgrade => self.source.assignment.older.is_some(),
            Lifecycle::Read => {
                own.is_data() || (own.reader.is_some() && own.naming(&case.before) == own.naming(&own.base))
            }
            _ => true,
        };
        fits && !self.source.blocks.borrow().is_broken(case.prototype, case.path, &case.at)
    }

    /// Creates each number and each percentage at the edges of its range.
    async fn edges(&self, slots: &[Slot<'a>]) -> Result<()> {
        let first = Vec::from_iter(slots.iter().map(|slot| slot.at_edges(edges::first(&slot.valid))));
        let (mut assessments, mut named) = (self.run(&first.concat()).await?.into_iter(), Vec::new());
        for (slot, own) in slots.iter().zip(&first) {
            for assessment in assessments.by_ref().take(own.len()).flatten().filter(|own| !own.was_applied()) {
                named.extend(slot.at_edges(edges::named_in(assessment.message().unwrap_or_default(), &slot.valid[0])));
            }
        }
        self.run(&named).await.map(drop)
    }

    /// Tries one value for each place at a time, until each has as many as it needs or has none left.
    async fn find_values(&self, places: &[Place<'a>], variations: Variations) -> Result<Vec<Slot<'a>>> {
        // The first round is about attributes. Their blocks come with them.
        let slots = places.iter().map(|(prototype, names)| Slot::new(prototype, names));
        let is_first = matches!(variations, Variations::Opening | Variations::First);
        let mut slots = Vec::from_iter(slots.filter(|slot| slot.is_attribute() || !is_first));
        // A shared block is large, so without a budget only its lists and maps get a second value.
        let Typed { catalog, assignment, .. } = self.source;
        let wanted = |slot: &Slot| {
            let is_shared = catalog.is_shared(slot.prototype.resource_type, slot.names);
            let gets_second = assignment.request.budget.is_limited() || !is_shared || slot.has_items();
            if variations == Variations::Further && gets_second { 2 } else { 1 }
        };
        loop {
            let probing = slots.iter_mut().filter_map(|slot| slot.probe(wanted(slot)).map(|probe| (slot, probe)));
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
        let with_ends = variations.into_iter().zip(ends.chunks(2));
        Ok(with_ends.map(|(variation, ends)| are_valid(ends).then_some(variation)).collect())
    }

    async fn run(&self, cases: &[Case]) -> Result<Vec<Option<Assessment>>> {
        let assessments = self.search.run(cases).await?;
        let (source, judged) = (self.source, cases.iter().zip(&assessments));
        for (case, assessment) in judged.filter_map(|(case, assessment)| Some((case, assessment.as_ref()?))) {
            let prototype = &source.prototypes[case.prototype];
            // A creation only opens the way for other cases, unless it has found a fault.
            if case.path == Lifecycle::Create {
                if !assessment.was_applied() && !assessment.symptoms().is_empty() {
                    source.tally.borrow_mut().tried(prototype, case, assessment);
                }
                continue;
            }
            if let Ruling::Refused(why) | Ruling::Unsupported(why) | Ruling::Broken(why) = &assessment.ruling {
                self.not_tried(prototype, &case.at, why);
                continue;
            }
            source.tally.borrow_mut().tried(prototype, case, assessment);
            // A replacement, or an update that changes nothing, does not show that the provider can update a block.
            let works = assessment.effect == Effect::Changed || !case.changes();
            let serious = assessment.symptoms().first().filter(|symptom| !symptom.is_mild());
            let way = serious.map(|symptom| source.way(case, symptom));
            if prototype.schema.at(&case.at).is_some_and(|node| !node.is_group()) && (way.is_some() || works) {
                source.blocks.borrow_mut().note(case, way);
            }
        }
        source.blocks.borrow_mut().update(|index| source.prototypes[index].schema);
        Ok(assessments)
    }
}
