//! Runs cases in batches, on the tested provider and on the baseline, until each has an answer.

use std::{cell::RefCell, collections::HashSet, sync::Arc};

use indexmap::IndexMap;
use serde_json::{Value, json};
use tfconform_base::{error::Result, json::Difference};
use tfconform_format::scenario::Check;
use tfconform_runtime::{
    runner::{Cell, Outcome, Runner},
    session::{Mode, ProviderChoice},
};

use super::{
    batch::{self, Answer, Batch, Failure},
    case::{Case, Frame, document},
    catalog::Catalog,
    cause,
    journal::Journal,
    objects,
};
use crate::explore::{case::Lifecycle, change::ChangeKind, files::Folder};

/// An empty block is the likeliest cause of a crash, which costs a whole batch.
const EMPTY_BLOCKS_IN_A_BATCH: usize = 6;
/// Well within the limit of a scenario's `hcl`.
const BYTES_IN_A_BATCH: usize = 200 << 10;

pub struct Trials<'a> {
    pub runner: &'a Runner,
    pub cell: &'a Cell,
    pub baseline: Option<&'a ProviderChoice>,
    pub catalog: &'a Catalog,
    pub frame: Frame<'a>,
    pub drafts: &'a Folder,
    pub batch_size: usize,
    pub journal: RefCell<Journal>,
}

impl Trials<'_> {
    pub fn known(&self, case: &Case) -> Option<Answer> {
        self.journal.borrow().answer(&case.key()).cloned()
    }

    /// The answer for each case. Only those that have none yet are run.
    pub async fn answers(&self, cases: &[Case<'_>]) -> Result<Vec<Answer>> {
        let mut seen = HashSet::new();
        let open = cases.iter().filter(|case| self.known(case).is_none() && seen.insert(case.key()));
        for batch in self.batches(open.collect()) {
            let mut answers = self.run(&batch, &self.cell.provider).await?;
            if let Some(baseline) = self.baseline {
                self.compare(&batch, &mut answers, baseline).await?;
            }
            let mut journal = self.journal.borrow_mut();
            batch.iter().zip(answers).try_for_each(|(case, answer)| journal.add_answer(&case.key(), answer))?;
        }
        Ok(cases.iter().map(|case| self.known(case).expect("it has run")).collect())
    }

    fn batches<'c>(&self, cases: Vec<&'c Case<'c>>) -> Vec<Vec<&'c Case<'c>>> {
        let mut alike: IndexMap<_, Vec<&Case>> = IndexMap::new();
        for case in cases {
            let apart = case.subject.is_apart().then_some(&case.subject.kind);
            let is_risky = case.change == ChangeKind::Empty && case.path == Lifecycle::Create;
            alike.entry((case.path, apart, is_risky)).or_default().push(case);
        }
        let split = |((.., is_risky), cases): ((_, _, bool), Vec<&'c Case<'c>>)| {
            let fitting = BYTES_IN_A_BATCH / cases.iter().map(|case| case.key().len()).max().unwrap_or(1);
            let most = self.batch_size.min(if is_risky { EMPTY_BLOCKS_IN_A_BATCH } else { fitting.max(1) });
            Vec::from_iter(cases.chunks(cases.len().div_ceil(cases.len().div_ceil(most))).map(<[_]>::to_vec))
        };
        alike.into_iter().flat_map(split).collect()
    }

    /// What stops a batch is taken out and the rest runs again. If it names no case, the batch is halved.
    async fn run(&self, cases: &[&Case<'_>], provider: &ProviderChoice) -> Result<Vec<Answer>> {
        let mut answers: Vec<Option<Answer>> = vec![None; cases.len()];
        let mut pending = vec![Vec::from_iter(0..cases.len())];
        while let Some(members) = pending.pop() {
            if members.is_empty() {
                continue;
            }
            let own: Vec<&Case> = members.iter().map(|member| cases[*member]).collect();
            let named = Vec::from_iter(own.iter().enumerate().map(|(position, case)| (batch::name(position), *case)));
            let mut document = document(&named, &self.frame, None);
            if own[0].path != Lifecycle::Create {
                // The creations have tried the destroy.
                document["skip_checks"] = json!(["destroys"]);
            }
            let trace = self.runner.run_batch(&self.cell_of(&document, provider)?).await?;
            let reading = Batch { cases: &own, trace: &trace, catalog: self.catalog }.read();

            let open = (0..members.len()).filter(|position| !reading.answers.contains_key(position));
            let (suspects, others): (Vec<usize>, Vec<usize>) =
                open.partition(|position| reading.suspects.contains(position));
            let parts = match (suspects.len(), others.len()) {
                (all, 0) if all == members.len() => halves(&suspects),
                (0, all) if all == members.len() => halves(&others),
                _ => [suspects, others],
            };
            pending.extend(parts.map(|part| part.into_iter().map(|position| members[position]).collect()));
            reading.answers.into_iter().for_each(|(position, answer)| answers[members[position]] = Some(answer));
        }
        Ok(answers.into_iter().map(|answer| answer.expect("a case that runs alone gets an answer")).collect())
    }

    /// Leaves as failures only what the baseline does better or otherwise.
    async fn compare(&self, cases: &[&Case<'_>], answers: &mut [Answer], baseline: &ProviderChoice) -> Result<()> {
        let old = self.run(cases, baseline).await?;
        let mut differing = Vec::new();
        for (index, (answer, old)) in answers.iter_mut().zip(&old).enumerate() {
            match (answer.clone(), old) {
                (Answer::Passed(new), Answer::Passed(old)) if objects::differences(&new, old, old).is_some() => {
                    differing.push((index, new, old));
                }
                (Answer::Refused { message, .. }, Answer::Passed(_)) => {
                    let attribute = self.catalog.identity(cases[index].subject.resource_type, &cases[index].names);
                    *answer = Answer::Failed(Failure::new(Check::Succeeds, message, format!("refusal of {attribute}")));
                }
                (Answer::Passed(_) | Answer::Failed(_), Answer::Broken(_)) => *answer = old.clone(),
                (Answer::Failed(failure), old) if old.message().is_some() => *answer = Answer::FailedBefore(failure),
                _ => {}
            }
        }
        let again = self.run(&Vec::from_iter(differing.iter().map(|(index, ..)| cases[*index])), baseline).await?;
        for ((index, new, old), again) in differing.into_iter().zip(again) {
            let Answer::Passed(again) = again else { continue };
            let Some((object, fields)) = objects::differences(&new, old, &again) else { continue };
            answers[index] = Answer::Failed(self.difference(cases[index], object, fields));
        }
        Ok(())
    }

    /// What differs in the subject's plainest object differs in all its cases, and must not hide what else does.
    fn difference(&self, case: &Case, object: &Value, fields: Vec<Difference>) -> Failure {
        let plainest = match self.known(&Case::plainest(case.subject)) {
            Some(Answer::Failed(failure)) => Some(failure),
            _ => None,
        };
        let differing = Vec::from_iter(fields.iter().map(|field| field.path.pointer()));
        let (shared, own): (Vec<_>, Vec<_>) = fields
            .into_iter()
            .partition(|field| plainest.as_ref().is_some_and(|it| it.differing.contains(&field.path.pointer())));
        let (check, fields) = (Check::Expectation, if own.is_empty() { &shared } else { &own });
        let cause = match plainest.filter(|_| own.is_empty()) {
            Some(plainest) => plainest.cause,
            None => cause::of_field(check, case, self.catalog, &fields[0].path, fields[0].left.as_ref()),
        };
        let assertion = Some(objects::assertion(object, fields));
        Failure { assertion, differing, ..Failure::new(check, objects::describe(&fields[0]), cause) }
    }

    fn cell_of(&self, document: &Value, provider: &ProviderChoice) -> Result<Cell> {
        Ok(Cell { scenario: Arc::new(self.drafts.load(document)?), provider: provider.clone(), ..self.cell.clone() })
    }

    /// An ordinary run of a scenario, with a provider that starts anew for each command.
    pub async fn alone(&self, document: &Value, provider: &ProviderChoice) -> Result<Outcome> {
        Ok(self.runner.run_in(&self.cell_of(document, provider)?, Mode::Fresh).await)
    }
}

fn halves(all: &[usize]) -> [Vec<usize>; 2] {
    let (first, second) = all.split_at(all.len() / 2);
    [first.to_vec(), second.to_vec()]
}
