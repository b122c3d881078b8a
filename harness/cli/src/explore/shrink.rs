//! Cutting a failing case down. Asking the server is cheap and running the provider is not, so each run tries the
//! largest cut that the server allows, and a run that loses the failure halves that cut.

use std::collections::HashMap;

use tfconform_base::error::Result;

use super::{
    case::{Case, Lifecycle},
    cut::{self, Cut},
};

pub trait Judge {
    /// Whether a plain client gets through the case.
    async fn is_valid(&self, case: &Case) -> Result<bool>;
    /// Whether the provider fails it in the same way as the first case.
    async fn fails_alike(&self, case: &Case) -> Result<bool>;
}

pub struct Shrinker<J> {
    judge: J,
    /// The smallest case yet that is valid and fails.
    pub best: Case,
    runs_left: usize,
    ran: HashMap<Case, bool>,
    /// Whether a smaller case was left untried for want of runs.
    pub cut_short: bool,
}

impl<J: Judge> Shrinker<J> {
    pub fn new(judge: J, failing: Case, runs: usize) -> Self {
        Self { judge, ran: HashMap::from([(failing.clone(), true)]), best: failing, runs_left: runs, cut_short: false }
    }

    /// Takes the simplest path that still fails, and does without the change if it can.
    pub async fn path(&mut self) -> Result<()> {
        let Case { path, before, after, .. } = self.best.clone();
        match path {
            Lifecycle::Create | Lifecycle::SecondWriter => return Ok(()),
            Lifecycle::CrdGains | Lifecycle::CrdLoses => return self.crd_fields().await,
            _ => {}
        }
        let on = |path, before: &_, after: &_| Case { path, after: Clone::clone(after), ..Case::create(before) };
        // On the drift path the provider's own change is the one back.
        let update = match path {
            Lifecycle::Drift => on(Lifecycle::Update, &after, &before),
            _ => on(Lifecycle::Update, &before, &after),
        };
        // What fails on creation fails in an update too, so one run rules out both.
        if self.attempt(update).await? {
            let _ = self.attempt(Case::create(&after)).await? || self.attempt(Case::create(&before)).await?;
        } else if path != Lifecycle::Drift {
            if matches!(path, Lifecycle::Adopt | Lifecycle::ImportBlock) {
                self.attempt(on(Lifecycle::ImportCommand, &before, &after)).await?;
            }
            let path = self.best.path;
            let _ = self.attempt(on(path, &before, &before)).await? || self.attempt(on(path, &after, &after)).await?;
        }
        Ok(())
    }

    /// Halves the fields that the CRD gains or loses, while one half still fails.
    async fn crd_fields(&mut self) -> Result<()> {
        while self.best.crd_fields.len() > 1 {
            let (first, second) = self.best.crd_fields.split_at(self.best.crd_fields.len() / 2);
            let [first, second] = [first, second].map(|half| Case { crd_fields: half.to_vec(), ..self.best.clone() });
            if !(self.run(first).await? || self.run(second).await?) {
                break;
            }
        }
        Ok(())
    }

    /// Cuts what the change does not touch, and then the change itself.
    pub async fn objects(&mut self) -> Result<()> {
        self.pass(true).await?;
        let size = self.best.size();
        self.pass(false).await?;
        if self.best.size() < size {
            self.pass(true).await?;
        }
        Ok(())
    }

    async fn pass(&mut self, untouched: bool) -> Result<()> {
        let start = self.best.clone();
        let all = cut::cuts(&start);
        let mut open: Vec<&Cut> = all.iter().filter(|cut| cut.untouched == untouched).collect();
        let mut made: Vec<&Cut> = Vec::new();
        let mut halves: Vec<Vec<&Cut>> = Vec::new();
        while !self.cut_short {
            let half = halves.pop();
            let mut trial = made.clone();
            for cut in half.as_ref().unwrap_or(&open) {
                if !trial.iter().any(|outer| outer.covers(cut)) {
                    trial.push(cut);
                    let case = cut::without(&start, &trial);
                    let keeps_change = case.before != case.after || start.before == start.after;
                    if !(keeps_change && self.judge.is_valid(&case).await?) {
                        trial.pop();
                    }
                }
            }
            match &trial[made.len()..] {
                [] if half.is_none() => break,
                [] => {}
                _ if self.run(cut::without(&start, &trial)).await? => made = trial,
                // The failure needs this piece, but perhaps not all that is inside it.
                [needed] => open.retain(|cut| cut != needed),
                batch => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    halves.extend([second.to_vec(), first.to_vec()]);
                }
            }
        }
        Ok(())
    }

    async fn attempt(&mut self, case: Case) -> Result<bool> {
        Ok(self.judge.is_valid(&case).await? && self.run(case).await?)
    }

    async fn run(&mut self, case: Case) -> Result<bool> {
        let fails = match self.ran.get(&case) {
            Some(fails) => *fails,
            None if self.runs_left == 0 => {
                self.cut_short = true;
                return Ok(false);
            }
            None => {
                self.runs_left -= 1;
                self.judge.fails_alike(&case).await?
            }
        };
        self.ran.insert(case.clone(), fails);
        if fails {
            self.best = case;
        }
        Ok(fails)
    }
}
