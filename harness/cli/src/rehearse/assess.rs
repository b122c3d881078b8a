//! From the trace of a rehearsal to its answer, with no side effect.

use std::collections::BTreeSet;

use tfconform_format::{
    module::{Change, ChangeKind, SafeCopy, without_credentials},
    scenario::Check,
};
use tfconform_judge::{
    engine::Plan,
    judge::{self, Finding, Subject},
    trace::{Phase, StepTrace},
    transcript::{Redactor, Secrets},
};
use tfconform_runtime::execute::Rehearsed;

use super::{
    Answer, Question, Rehearsal, Remark, Risk, RiskKind,
    errors::{self, Failure},
    objects, plans,
};

/// A rehearsal's records, by phase.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub question: &'a Question,
    pub rehearsed: &'a Rehearsed,
    secrets: &'a Redactor,
    stand_ins: &'a Redactor,
}

impl<'a> Evidence<'a> {
    fn position(self, phase: Phase) -> Option<usize> {
        self.rehearsed.upgrade.phases.iter().position(|ran| *ran == phase)
    }

    pub fn step(self, phase: Phase) -> Option<&'a StepTrace> {
        self.rehearsed.trace.steps.get(self.position(phase)?)
    }

    pub fn plan(self, phase: Phase) -> Option<&'a Plan> {
        self.step(phase)?.plan()
    }

    /// The copy that the engine was given in a phase.
    pub fn copy(self, phase: Phase) -> Option<&'a SafeCopy> {
        self.rehearsed.copies[usize::from(phase.is_new())].as_ref()
    }

    /// A value or an engine's message, without the stand-ins in it. Any of them may be a secret with no mark.
    pub fn quote(self, text: &str) -> String {
        self.stand_ins.redact(&self.secrets.redact(&without_credentials(text)))
    }

    /// A remark with the user's line for the resource.
    pub fn about(self, address: &str, text: impl Into<String>, details: Vec<String>) -> Remark {
        let place = self.rehearsed.copies.iter().rev().flatten().find_map(|copy| copy.place_of(address)).cloned();
        Remark { address: Some(address.to_owned()), place, text: text.into(), details }
    }

    /// The source of a resource's provider, if that manages objects of the cluster.
    pub fn provider(self, address: &str) -> Option<String> {
        let plans = [Phase::NewApply, Phase::OldApply].into_iter().filter_map(|phase| self.plan(phase));
        let name = &plans.into_iter().find_map(|plan| plan.change(address))?.provider_name;
        let mut profiles = self.question.new.providers.iter().map(|choice| &choice.profile);
        profiles.find(|profile| !profile.helper && profile.is(name)).map(|profile| profile.source.clone())
    }

    pub fn risk(self, kind: RiskKind, remark: Remark) -> Risk {
        Risk { kind, provider: remark.address.as_ref().and_then(|address| self.provider(address)), remark }
    }
}

pub fn assess(question: &Question, rehearsed: &Rehearsed, rehearsal: &mut Rehearsal) {
    let values: Vec<_> = rehearsed.copies.iter().flatten().flat_map(SafeCopy::stand_in_values).collect();
    let secrets = &Redactor::of(&rehearsed.trace);
    let stand_ins = &Redactor::new(&Secrets::of(&values), Vec::new(), Vec::new());
    let evidence = Evidence { question, rehearsed, secrets, stand_ins };
    rehearsal.resources = evidence.plan(Phase::OldApply).map_or(0, |plan| plan.changes().count());
    list_changes(rehearsed, rehearsal);
    plans::assess(evidence, rehearsal);
    objects::assess(evidence, rehearsal);
    rehearsal.notes.extend(fresh_install(evidence));

    let last = *rehearsed.upgrade.phases.last().expect("a first phase");
    let mut unanswered = Answer::Unknown;
    match (errors::failure(evidence, last), last) {
        (None, _) => rehearsal.notes.push(Remark::new("The old release can still read the state after the upgrade.")),
        (Some(Failure::Refused(risks)), Phase::WayBack) => rehearsal.notes.push(Remark {
            details: risks
                .iter()
                .map(|risk| [&[risk.remark.headline()], &risk.remark.details[..]].concat().join("\n"))
                .collect(),
            ..Remark::new("The old release cannot read the state after the upgrade. To go back you need a copy of it.")
        }),
        (Some(_), Phase::WayBack) => {
            rehearsal.notes.push(Remark::new("Whether the old release can still read the state could not be tested."));
        }
        (Some(Failure::Refused(risks)), _) => rehearsal.risks.extend(risks),
        (Some(Failure::Obstacle(remarks)), _) => rehearsal.obstacles.extend(remarks),
        (Some(Failure::BadInput(remarks)), _) => (rehearsal.obstacles, unanswered) = (remarks, Answer::BadInput),
        (Some(Failure::Missing(missing)), _) => {
            rehearsal.lacks(missing);
            unanswered = Answer::BadInput;
        }
    }
    if rehearsal.obstacles.is_empty() && rehearsal.risks.is_empty() {
        rehearsal.obstacles.extend(nothing_tested(evidence));
    }
    rehearsal.risks.sort_by(|a, b| (a.kind, &a.remark.address).cmp(&(b.kind, &b.remark.address)));
    rehearsal.answer = match (rehearsal.risks.is_empty(), rehearsal.obstacles.is_empty()) {
        (false, _) => Answer::NotSafe,
        (true, true) => Answer::Safe,
        (true, false) => unanswered,
    };
    redact(rehearsal, secrets);
}

fn list_changes(rehearsed: &Rehearsed, rehearsal: &mut Rehearsal) {
    let made = |name: &String| Change { kind: ChangeKind::Namespace, subject: name.clone(), place: None };
    // A changed folder repeats most of the first one's.
    let [old, new] = rehearsed.copies.each_ref().map(|copy| copy.as_ref().map_or(&[][..], |copy| &copy.changes));
    let known: BTreeSet<_> = old.iter().map(|change| (change.kind, &change.subject)).collect();
    let of_copies = old.iter().chain(new.iter().filter(|change| !known.contains(&(change.kind, &change.subject))));
    let mut all: Vec<Change> = of_copies.cloned().chain(rehearsed.namespaces.iter().map(made)).collect();
    all.sort_by_key(|change| change.kind);
    (rehearsal.not_tested, rehearsal.changes) = all.into_iter().partition(|change| change.kind.leaves_untested());
}

/// "Safe" needs a resource or a data source that the upgrade could have touched.
fn nothing_tested(evidence: Evidence<'_>) -> Option<Remark> {
    let plan = evidence.plan(Phase::OldApply)?;
    (!plan.changes().any(|change| evidence.provider(&change.address).is_some())).then(|| {
        Remark::new("With these inputs the folder makes nothing in the cluster, so there is nothing to rehearse.")
    })
}

/// Where the upgraded objects differ from those that the new programs make from nothing.
fn fresh_install(evidence: Evidence<'_>) -> Vec<Remark> {
    let Some(position) = evidence.position(Phase::NewApply) else { return Vec::new() };
    let mut notes: Vec<Remark> = Vec::new();
    for finding in judge::findings(&evidence.rehearsed.trace, position) {
        match finding {
            Finding::Fault(fault) | Finding::Advice(fault) if matches!(fault.check, Check::Live | Check::Clears) => {
                let Subject::Resource(address) = &fault.subject else { continue };
                match notes.iter_mut().find(|note| note.address.as_ref() == Some(address)) {
                    Some(note) => note.details.push(evidence.quote(&fault.text)),
                    None => notes.push(evidence.about(
                        address,
                        "a fresh install would differ",
                        vec![evidence.quote(&fault.text)],
                    )),
                }
            }
            Finding::Note(gap) | Finding::Unchecked(gap) => notes.push(Remark::new(gap)),
            _ => {}
        }
    }
    notes
}

fn redact(rehearsal: &mut Rehearsal, redactor: &Redactor) {
    let risks = rehearsal.risks.iter_mut().map(|risk| &mut risk.remark);
    for remark in risks.chain(&mut rehearsal.obstacles).chain(&mut rehearsal.notes) {
        remark.details.iter_mut().chain([&mut remark.text]).for_each(|text| *text = redactor.redact(text));
        // Only an instance's key can hold a value.
        if let Some((name, keys)) = remark.address.as_ref().and_then(|address| address.split_once("[\"")) {
            remark.address = Some(format!("{name}[\"{}", redactor.redact(keys)));
        }
    }
}
