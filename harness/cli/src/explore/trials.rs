//! Runs cases in batches, on the tested provider and on the baseline, until each has a ruling.

use std::{
    cell::{Cell as Counter, RefCell},
    collections::HashMap,
    sync::Arc,
    time::Instant,
};

use futures::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tfconform_base::{Error, Result};
use tfconform_format::scenario::Check;
use tfconform_judge::{
    judge::{
        Ending, baseline,
        batch::{Assessment, Batch, Member, Ruling},
    },
    transcript::Redactor,
};
use tfconform_runtime::{
    runner::{Cell, Slots},
    session::{Mode, ProviderChoice},
};

use super::{
    case::{Case, Lifecycle},
    journal::CaseJournal,
    queue::{Queue, Ticket},
    record::SettingRecord,
    request::Assignment,
    source::{CaseSource, Layout, batch_name},
};

/// After this many in a row, the machine or the cluster is broken for every case.
const MOST_ERRORS: usize = 3;
/// The checks that cost further commands or requests.
const AFTER_THE_APPLY: [Check; 6] =
    [Check::Live, Check::Converges, Check::Destroys, Check::Sends, Check::Reads, Check::Extras];

pub struct Trials<'a, S> {
    assignment: Assignment<'a>,
    source: &'a S,
    journal: RefCell<CaseJournal>,
    /// All that a ruling depends on, beside its case.
    conditions: String,
    deadline: Option<Instant>,
    queue: Queue,
    /// A batch is put together, and looks at the time, when it gets one of these.
    slots: Slots,
    errors: Counter<usize>,
    /// By prototype.
    varying: RefCell<HashMap<usize, baseline::Varying>>,
}

/// How a case has ended.
pub struct Trial {
    pub assessment: Assessment,
    pub digest: String,
    /// Whether an earlier run into the same folder has tried it.
    pub earlier: bool,
}

impl<'a, S: CaseSource> Trials<'a, S> {
    pub fn new(assignment: Assignment<'a>, source: &'a S, setting: &SettingRecord) -> Result<Self> {
        let (request, SettingRecord { provider, baseline, engine, kubernetes, .. }) = (assignment.request, setting);
        let options = &request.runner.options;
        Ok(Self {
            assignment,
            source,
            journal: RefCell::new(CaseJournal::open(request.out)?),
            conditions: json!([provider, baseline, engine, kubernetes, options.checks, env!("CARGO_PKG_VERSION")])
                .to_string(),
            deadline: request.budget.time.and_then(|time| Instant::now().checked_add(time)),
            queue: Queue::default(),
            slots: Slots::new(options.jobs, options.spare_jobs),
            errors: Counter::new(0),
            varying: RefCell::default(),
        })
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn ticket(&self, case: &Case) -> Result<Ticket> {
        let text = self.source.identity(case)?.to_string();
        let digest = hex::encode(&Sha256::digest(format!("{}\n{text}", self.conditions))[..12]);
        Ok(Ticket { case: case.clone(), company: self.source.company(case), digest, length: text.len() })
    }

    pub fn is_known(&self, case: &Case) -> Result<bool> {
        Ok(self.journal.borrow().get(&self.ticket(case)?.digest).is_some())
    }

    /// Waits for the cases that the journal does not know. One that the time did not reach has no trial.
    pub async fn run(&self, cases: &[Case]) -> Result<Vec<Option<Trial>>> {
        let mut tickets = cases.iter().map(|case| self.ticket(case)).collect::<Result<Vec<_>>>()?;
        let digests = Vec::from_iter(tickets.iter().map(|ticket| ticket.digest.clone()));
        tickets.retain(|ticket| self.journal.borrow().get(&ticket.digest).is_none());
        self.queue.pass(tickets).await;
        let trial = |digest: String| {
            let (assessment, earlier) = self.journal.borrow().get(&digest)?.clone();
            Some(Trial { assessment, digest, earlier })
        };
        Ok(digests.into_iter().map(trial).collect())
    }

    /// Runs the cases that [`Self::run`] waits for. It ends only with an error.
    pub async fn serve(&self) -> Result<()> {
        let batches = stream::repeat(()).then(async |()| {
            self.queue.until_one_waits().await;
            let slot = self.slots.acquire().await;
            Ok((slot, self.queue.next_batch(self.assignment.request.batch_size)))
        });
        let run = async |(_slot, batch): (_, Vec<Ticket>)| self.batch(&batch).await.map(|()| self.queue.close(&batch));
        batches.try_for_each_concurrent(None, run).await
    }

    async fn batch(&self, batch: &[Ticket]) -> Result<()> {
        if self.is_late() {
            return Ok(());
        }
        let cases = Vec::from_iter(batch.iter().map(|ticket| &ticket.case));
        let mut tested = self.on(&self.assignment.cell.provider, &cases, |_| true, &[]).await?;
        if let Some(release) = self.assignment.request.baseline {
            let is_needed = |index: usize| baseline::is_needed(&tested[&index], cases[index].path == Lifecycle::Create);
            // Of a creation that has passed, only the objects can differ.
            let unneeded: &[Check] = if cases[0].path == Lifecycle::Create { &AFTER_THE_APPLY } else { &[] };
            let is_light = |index: usize| !unneeded.is_empty() && tested[&index].ruling == Ruling::Passed;
            let mut old = self.on(release, &cases, |index| is_needed(index) && !is_light(index), &[]).await?;
            old.extend(self.on(release, &cases, is_light, unneeded).await?);
            let differs = |index: usize| {
                let mut varying = self.varying.borrow_mut();
                let varying = varying.entry(cases[index].prototype).or_default();
                old.get(&index).is_some_and(|old| baseline::is_needed_again(&tested[&index], old, varying))
            };
            let again = self.on(release, &cases, differs, unneeded).await?;
            for (index, again) in &again {
                self.varying.borrow_mut().entry(cases[*index].prototype).or_default().learn(&old[index], again);
            }
            for (index, old) in &old {
                tested.insert(*index, baseline::against(&tested[index], old, again.get(index)));
            }
        }
        let mut journal = self.journal.borrow_mut();
        tested.into_iter().try_for_each(|(index, assessment)| journal.add(&batch[index].digest, assessment))
    }

    /// Assesses the `wanted` cases, by position. What stops a run is taken out, and the rest runs again. If it names no
    /// case, each half runs by itself.
    async fn on(
        &self,
        provider: &ProviderChoice,
        cases: &[&Case],
        wanted: impl Fn(usize) -> bool,
        skipped: &[Check],
    ) -> Result<IndexMap<usize, Assessment>> {
        let (request, mut assessed) = (self.assignment.request, IndexMap::new());
        let mut pending = vec![Vec::from_iter((0..cases.len()).filter(|index| wanted(*index)))];
        while let Some(indexes) = pending.pop() {
            if indexes.is_empty() {
                continue;
            }
            let own = Vec::from_iter(indexes.iter().map(|index| cases[*index]));
            let mut scenario = self.source.scenario(&own, Layout::Batch, request.drafts)?;
            scenario["description"] = "A batch.".into();
            if !skipped.is_empty() {
                scenario["skip_checks"] = json!(skipped);
            }
            let trace = match request.runner.run_batch(&self.cell(&scenario, provider)?).await? {
                Ok(trace) => trace,
                Err(reason) => {
                    assessed.extend(
                        indexes.iter().map(|index| (*index, Assessment::of(Ruling::Unsupported(reason.clone())))),
                    );
                    continue;
                }
            };
            let members: Vec<Member> =
                (0..).zip(own).map(|(place, case)| self.source.member(case, batch_name(place))).collect();
            let redactor = Redactor::of(&trace);
            let reading = Batch { trace: &trace, members: &members, redact: &|text| redactor.redact(text) }.read();

            let open = (0..indexes.len()).filter(|place| !reading.assessments.contains_key(place));
            let (mut first, mut second): (Vec<usize>, Vec<usize>) =
                open.partition(|place| reading.suspects.contains(place));
            if first.len().max(second.len()) == indexes.len() {
                (first, second) = ((0..indexes.len() / 2).collect(), (indexes.len() / 2..indexes.len()).collect());
            }
            pending.extend([first, second].map(|part| part.into_iter().map(|place| indexes[place]).collect()));
            for (place, assessment) in reading.assessments {
                self.count_errors(&assessment.ruling)?;
                assessed.insert(indexes[place], assessment);
            }
        }
        Ok(assessed)
    }

    fn count_errors(&self, ruling: &Ruling) -> Result<()> {
        let before = self.errors.take();
        match ruling {
            Ruling::Broken(cause) if before + 1 == MOST_ERRORS => {
                return Err(Error::Environment(format!("{MOST_ERRORS} cases in a row broke off: {cause}")));
            }
            Ruling::Broken(_) => self.errors.set(before + 1),
            _ => {}
        }
        Ok(())
    }

    fn cell(&self, scenario: &Value, provider: &ProviderChoice) -> Result<Cell> {
        let scenario = Arc::new(self.assignment.request.drafts.load(scenario)?);
        Ok(Cell { scenario, provider: provider.clone(), ..self.assignment.cell.clone() })
    }

    /// An ordinary run of a scenario, with a provider that starts anew for each command.
    pub async fn alone(&self, scenario: &Value, provider: &ProviderChoice) -> Result<Ending> {
        let (runner, cell) = (self.assignment.request.runner, self.cell(scenario, provider)?);
        let mode = if runner.options.mode == Mode::Kept { Mode::Recheck } else { Mode::Fresh };
        Ok(runner.run_in(&cell, mode).await.ending)
    }
}
