//! A rehearsal's trace, by phase.

use std::collections::{BTreeSet, HashMap};

use tfconform_base::version::{self, Version};
use tfconform_format::{
    module::{Survey, bare_source, without_credentials, without_indexes},
    program::Phase,
};

use super::{Remark, Risk, RiskKind};
use crate::{
    engine::{Plan, ResourceChange},
    trace::{Rehearsed, StepTrace, Trace},
    transcript::{Redactor, Secrets},
};

pub struct Evidence<'a> {
    pub trace: &'a Trace,
    pub secrets: Redactor,
    stand_ins: Redactor,
}

impl<'a> Evidence<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let surveys = trace.steps.iter().filter_map(|step| step.rehearsed.as_ref()?.survey.as_ref());
        let given = Secrets::of(surveys.flat_map(|survey| &survey.stand_in_values));
        Self { trace, secrets: Redactor::of(trace), stand_ins: Redactor::new(&given, Vec::new(), Vec::new()) }
    }

    pub fn position(&self, phase: Phase) -> Option<usize> {
        position(self.trace, phase)
    }

    /// The last step of a phase: its plan or apply, or the switch that failed before it.
    pub fn step(&self, phase: Phase) -> Option<&'a StepTrace> {
        self.trace.steps.get(self.position(phase)?)
    }

    /// What a phase recorded, if it succeeded.
    pub fn seen(&self, phase: Phase) -> Option<&'a Rehearsed> {
        self.step(phase).filter(|step| step.succeeded())?.rehearsed.as_ref()
    }

    pub fn plan(&self, phase: Phase) -> Option<&'a Plan> {
        self.step(phase)?.plan()
    }

    /// The plan of the old programs, just before the upgrade.
    pub fn last_old_plan(&self) -> Option<&'a Plan> {
        self.plan(Phase::OldPlanAgain).or(self.plan(Phase::OldPlan))
    }

    /// Of the copy that the engine was given in a phase.
    pub fn survey(&self, phase: Phase) -> Option<&'a Survey> {
        let earlier = self.trace.steps[..=self.position(phase)?].iter().rev();
        let mut of_side =
            earlier.filter_map(|step| step.rehearsed.as_ref()).take_while(|it| it.phase.is_new() == phase.is_new());
        of_side.find_map(|rehearsed| rehearsed.survey.as_ref())
    }

    /// The new side's, and then the old side's.
    pub fn surveys(&self) -> impl Iterator<Item = &'a Survey> + use<'a> {
        [self.survey(Phase::NewApply), self.survey(Phase::OldApply)].into_iter().flatten()
    }

    /// What a phase's plan does to the user's resources, by address.
    pub fn changes(&self, phase: Phase) -> HashMap<&'a str, &'a ResourceChange> {
        let all = self.plan(phase).into_iter().flat_map(Plan::changes);
        let own = all.filter(|change| self.surveys().all(|survey| survey.read_at(&change.address).is_none()));
        own.map(|change| (change.address.as_str(), change)).collect()
    }

    /// The source of each provider that runs in another build on the new side, with its release if it is one.
    pub fn moved_providers(&self) -> Vec<(String, Option<Version>)> {
        let (Some(old), Some(new)) = (self.step(Phase::OldApply), self.step(Phase::NewApply)) else {
            return Vec::new();
        };
        let labels: BTreeSet<&String> = old.providers.iter().map(|provider| &provider.label).collect();
        let moved = new.providers.iter().filter(|provider| !labels.contains(&provider.label));
        let release = |label: &str| version::release(label.split_once('@')?.1).ok();
        moved.map(|provider| (bare_source(&provider.source), release(&provider.label))).collect()
    }

    pub fn engine_moves(&self) -> bool {
        let engine = |phase| Some(&self.step(phase)?.rehearsed.as_ref()?.engine);
        engine(Phase::NewApply).is_some_and(|new| Some(new) != engine(Phase::OldApply))
    }

    /// A value or an engine's message, without the stand-ins in it. Any of them may be a secret with no mark.
    pub fn quote(&self, text: &str) -> String {
        self.stand_ins.redact(&self.secrets.redact(&without_credentials(text)))
    }

    /// A remark with the user's line for the block.
    pub fn about(&self, address: &str, text: impl Into<String>, details: Vec<String>) -> Remark {
        let place = self.surveys().find_map(|survey| survey.place_of(address)).cloned();
        Remark { address: Some(address.to_owned()), place, text: text.into(), details }
    }

    /// The source of a resource's provider, if that manages objects of the cluster.
    pub fn provider(&self, address: &str) -> Option<String> {
        let block = without_indexes(address);
        self.surveys().find_map(|survey| survey.for_cluster.get(&block)).cloned()
    }

    pub fn risk(&self, kind: RiskKind, remark: Remark) -> Risk {
        Risk { kind, provider: remark.address.as_ref().and_then(|address| self.provider(address)), remark }
    }
}

pub fn position(trace: &Trace, phase: Phase) -> Option<usize> {
    trace.steps.iter().rposition(|step| step.rehearsed.as_ref().is_some_and(|it| it.phase == phase))
}
