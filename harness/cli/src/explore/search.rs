//! The search: runs the cases of a source, groups the failures, and makes a finding of each group.

use std::{
    cell::{RefCell, RefMut},
    collections::{HashMap, HashSet},
    time::Instant,
};

use futures::{StreamExt, TryStreamExt, future::try_join, stream};
use indexmap::IndexMap;
use tfconform_base::{Result, terminal};
use tfconform_judge::judge::{
    Ending, baseline,
    batch::{Assessment, Ruling, Symptom},
};
use tokio::sync::mpsc;

use super::{
    case::{Case, Lifecycle, MutationKind},
    finding::{Group, Publisher},
    record::{CaseRecord, SettingRecord},
    request::Assignment,
    show,
    shrink::Shrinker,
    source::CaseSource,
    trials::{Trial, Trials},
};
use crate::report::Verdict;

pub struct Search<'a, S: CaseSource> {
    pub trials: Trials<'a, S>,
    assignment: Assignment<'a>,
    source: &'a S,
    publisher: Publisher<'a, S>,
    began: Instant,
    state: RefCell<State>,
    /// Takes the keys of new groups, and `None` after the last.
    to_settle: mpsc::UnboundedSender<Option<Vec<String>>>,
}

#[derive(Default)]
struct State {
    /// The digests of the cases that the report has counted.
    counted: HashSet<String>,
    numbered: usize,
    /// How many cases count against `--cases`.
    spent: usize,
    /// The failures that are in no group yet, each with its case's number.
    loose: Vec<(Case, Vec<Symptom>, usize)>,
    /// By prototype: what is wrong with its plainest creation, and so with all its cases. Each has its group's key.
    general: HashMap<usize, Vec<(Symptom, String)>>,
    /// Those that are being shrunk or confirmed, by key.
    unsettled: IndexMap<String, Group>,
}

impl<'a, S: CaseSource> Search<'a, S> {
    pub async fn explore(assignment: Assignment<'a>, source: &'a S) -> Result<()> {
        let setting = assignment.record().await?;
        let (trials, publisher) = (Trials::new(assignment, source, &setting)?, Publisher::new(assignment, source));
        assignment.report.borrow_mut().settings.push(setting);
        let (began, state, (to_settle, mut due)) = (Instant::now(), RefCell::default(), mpsc::unbounded_channel());
        let search = Self { trials, assignment, source, publisher, began, state, to_settle };
        let walking = async {
            source.walk(&search).await?;
            search.group_failures();
            let _ = search.to_settle.send(None);
            Ok(())
        };
        let due = stream::poll_fn(|context| due.poll_recv(context).map(Option::flatten)).flat_map(stream::iter);
        let settling = due.map(Ok).try_for_each_concurrent(None, |key| search.settle(key));
        tokio::select! {
            // The cases that are asked for at the same moment are then all in the queue.
            biased;
            ended = try_join(walking, settling) => ended.map(drop),
            ended = search.trials.serve() => ended,
        }
    }

    /// Its entry in the report.
    pub fn setting(&self) -> RefMut<'_, SettingRecord> {
        RefMut::map(self.assignment.report.borrow_mut(), |report| report.settings.last_mut().expect("it was added"))
    }

    /// How many more cases the budget allows. `default` is for a request that has neither `--cases` nor `--time`.
    pub fn cases_left(&self, default: usize) -> usize {
        let budget = &self.assignment.request.budget;
        let most = budget.cases.unwrap_or(if budget.time.is_some() { usize::MAX } else { default });
        if self.trials.is_late() { 0 } else { most.saturating_sub(self.state.borrow().spent) }
    }

    /// Counts a case against the budget, and says whether it may run. One that has run before costs nothing.
    pub fn affords(&self, case: &Case, default: usize) -> Result<bool> {
        let (is_known, has_room) = (self.trials.is_known(case)?, self.cases_left(default) > 0);
        self.state.borrow_mut().spent += usize::from(!is_known && has_room);
        Ok(is_known || has_room)
    }

    /// Runs cases, and puts them into the report. One that the time did not reach has no assessment.
    pub async fn run(&self, cases: &[Case]) -> Result<Vec<Option<Assessment>>> {
        let trials = self.trials.run(cases).await?;
        cases.iter().zip(&trials).for_each(|(case, trial)| trial.iter().for_each(|trial| self.count(case, trial)));
        Ok(trials.into_iter().map(|trial| Some(trial?.assessment)).collect())
    }

    /// A case counts once, however often the source comes to it.
    fn count(&self, case: &Case, Trial { assessment, digest, earlier }: &Trial) {
        let mut state = self.state.borrow_mut();
        if !state.counted.insert(digest.clone()) {
            return;
        }
        let verdict = match &assessment.ruling {
            Ruling::Refused(_) => return self.setting().dropped += 1,
            Ruling::Passed => Verdict::Pass,
            Ruling::Failed(_) => Verdict::Fail,
            Ruling::FailedBefore(_) => Verdict::KnownBug,
            Ruling::Unsupported(_) => Verdict::Unsupported,
            Ruling::Broken(_) => Verdict::Error,
        };
        state.numbered += 1;
        let (number, mut report) = (state.numbered, self.assignment.report.borrow_mut());
        let record = CaseRecord {
            setting: report.settings.len() - 1,
            number,
            object: self.source.about(case).title,
            path: case.path,
            change: case.change,
            at: case.at.join("."),
            backwards: case.backwards,
            verdict,
            check: assessment.symptoms().first().map(|symptom| symptom.check),
            message: assessment.message().map(str::to_owned),
            earlier: *earlier,
        };
        show::case(report.cases.push_mut(record));
        if let Ruling::Failed(symptoms) = &assessment.ruling {
            state.loose.push((case.clone(), symptoms.clone(), number));
        }
    }

    /// Puts each loose failure into its group. Returns the keys of the groups that are new.
    fn sort_failures(&self) -> Vec<String> {
        let (state, mut new) = (&mut *self.state.borrow_mut(), Vec::new());
        for (case, symptoms, number) in std::mem::take(&mut state.loose) {
            let general = state.general.entry(case.prototype).or_default();
            let general_key = |own: &Symptom| {
                let same = general.iter().find(|(other, _)| (other.check, &other.sign) == (own.check, &own.sign));
                same.map(|(_, key)| key)
            };
            // What is wrong in all cases must not hide what else is wrong in this one.
            let symptom = symptoms.iter().find(|own| general_key(own).is_none()).unwrap_or(&symptoms[0]).clone();
            let key = general_key(&symptom).cloned().unwrap_or_else(|| self.source.group(&case, &symptom));
            if case.at.is_empty() && case.path == Lifecycle::Create && case.change != MutationKind::Together {
                general.extend(symptoms.into_iter().map(|symptom| (symptom, key.clone())));
            }
            if !self.publisher.add_cases(&key, &[number]) {
                let is_new = !state.unsettled.contains_key(&key) || new.contains(&key);
                let first =
                    || Group { case: case.clone(), symptom: symptom.clone(), numbers: Vec::new(), shrunk: false };
                let group = state.unsettled.entry(key.clone()).or_insert_with(first);
                group.numbers.push(number);
                if is_new && case.complexity() < group.case.complexity() {
                    (group.case, group.symptom) = (case, symptom);
                }
                new.extend((group.numbers.len() == 1).then_some(key));
            }
        }
        new
    }

    /// Lets the failures so far become findings, while the next cases run.
    pub fn group_failures(&self) {
        let _ = self.to_settle.send(Some(self.sort_failures()));
    }

    /// Shrinks the simplest case of a group, and confirms it alone.
    async fn settle(&self, key: String) -> Result<()> {
        if self.joins_known(&key, &key) {
            return Ok(());
        }
        let first = self.state.borrow().unsettled[&key].clone();
        self.confirm(&key, self.shrink(first.clone()).await?, first).await
    }

    /// Ends the unsettled group `key` if there is a finding for `cause`, of this run or of an earlier one.
    fn joins_known(&self, key: &str, cause: &str) -> bool {
        let unsettled = &mut self.state.borrow_mut().unsettled;
        let is_known = self.publisher.join(cause, &unsettled[key]);
        is_known && unsettled.shift_remove(key).is_some()
    }

    async fn shrink(&self, mut group: Group) -> Result<Group> {
        let mut shrinker = Shrinker::new(group.case.clone(), |case, place| self.source.may_cut(case, place));
        for _ in 0..self.assignment.request.budget.shrink_runs {
            let candidates = shrinker.candidates();
            if candidates.is_empty() || self.trials.is_late() {
                break;
            }
            let valid = self.source.valid(&candidates, &self.trials).await?;
            let to_run = candidates.iter().zip(&valid).filter(|(_, valid)| **valid).map(|(case, _)| case.clone());
            let Some(ran) = Option::<Vec<_>>::from_iter(self.trials.run(&Vec::from_iter(to_run)).await?) else { break };
            let (mut ran, cause) = (ran.into_iter(), self.source.cause(&group.case, &group.symptom));
            let alike = |(case, valid): (&Case, bool)| match valid.then(|| ran.next())??.assessment.ruling {
                Ruling::Failed(all) => all.into_iter().find(|symptom| self.source.cause(case, symptom) == cause),
                _ => None,
            };
            let mut symptoms = Vec::from_iter(candidates.iter().zip(valid).map(alike));
            if let Some(best) = shrinker.learn(&Vec::from_iter(symptoms.iter().map(Option::is_some))) {
                (group.case, group.symptom) = (shrinker.best.clone(), symptoms[best].take().expect("it fails"));
            }
        }
        Ok(Group { shrunk: shrinker.candidates().is_empty(), ..group })
    }

    /// Runs the small case alone, as `run` would. If it does not fail then, the group's first case gets a try.
    async fn confirm(&self, key: &str, small: Group, first: Group) -> Result<()> {
        let (Assignment { request, cell, .. }, is_smaller) = (self.assignment, small.case != first.case);
        for mut group in [small].into_iter().chain(is_smaller.then_some(first)) {
            // Shrinking may have led to the path of another group.
            let is_moved = group.case.path != self.state.borrow().unsettled[key].case.path;
            let cause = if is_moved { self.source.group(&group.case, &group.symptom) } else { key.to_owned() };
            if self.joins_known(key, &cause) {
                return Ok(());
            }
            let scenario = self.publisher.scenario(&group, request.drafts)?;
            let tested = self.trials.alone(&scenario, &cell.provider).await?;
            let old = match request.baseline {
                Some(baseline) => Some(self.trials.alone(&scenario, baseline).await?),
                None => None,
            };
            if let (Ending::Error(error), _) | (_, Some(Ending::Error(error))) = (&tested, &old) {
                self.break_off(self.take(key).numbers[0], error);
                return Ok(());
            }
            if let Some(failure) = baseline::confirmed(group.symptom.check, tested, old.as_ref()) {
                group.numbers = self.take(key).numbers;
                return self.publisher.publish(&cause, &group, Some(failure));
            }
        }
        let Group { case, symptom, .. } = self.take(key);
        self.setting().unconfirmed.push(format!("{} {}", self.source.about(&case).description, symptom.message));
        Ok(())
    }

    /// A failure that could not be confirmed for a reason of the machine's is an `error`.
    fn break_off(&self, number: usize, cause: &str) {
        let mut report = self.assignment.report.borrow_mut();
        let case = report.cases.iter_mut().rfind(|case| case.number == number).expect("it was counted");
        (case.verdict, case.earlier) = (Verdict::Error, false);
        case.message = Some(format!("its failure could not be confirmed: {cause}"));
        show::case(case);
    }

    fn take(&self, key: &str) -> Group {
        self.state.borrow_mut().unsettled.shift_remove(key).expect("only the one who began a group ends it")
    }
}

/// After an interrupt or an error, the groups that are not settled are written as they stand.
impl<S: CaseSource> Drop for Search<'_, S> {
    fn drop(&mut self) {
        self.sort_failures();
        for (key, group) in std::mem::take(&mut self.state.get_mut().unsettled) {
            self.publisher.publish(&key, &group, None).unwrap_or_else(terminal::error);
        }
        let mut setting = self.setting();
        setting.seconds = self.began.elapsed().as_secs_f64();
        self.source.conclude(&mut setting);
    }
}
