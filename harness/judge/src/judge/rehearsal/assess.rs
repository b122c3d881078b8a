//! Weighs what a rehearsal found, and says which of its phases are due.

use indexmap::IndexMap;
use itertools::Itertools;
use tfconform_format::{program::Phase, scenario::Check};

use super::{
    Answer, Rehearsal, Remark, Risk, RiskKind, coverage, errors,
    evidence::{Evidence, position},
    exports, objects, plans,
};
use crate::{
    judge::{Fault, Finding, Party, Subject, checks},
    trace::Trace,
    transcript::Redactor,
};

/// Whether the next step of this phase is to run.
pub fn is_due(trace: &Trace, phase: Phase) -> bool {
    let step = |phase| position(trace, phase).map(|position| &trace.steps[position]);
    let failed = |phase| step(phase).is_some_and(|step| !step.succeeded());
    match phase {
        _ if failed(phase) || Phase::NEEDED.into_iter().any(failed) => false,
        Phase::OldApplyAgain | Phase::OldPlanAgain => {
            step(Phase::OldPlan).and_then(|step| step.work.as_ref()).is_some_and(|work| work.reply.changes)
        }
        Phase::NewChange => step(phase).is_some() || assess(trace).risks.iter().all(|it| it.kind == RiskKind::RuledOut),
        Phase::OldChange => failed(Phase::NewChange),
        Phase::OldApply | Phase::OldPlan | Phase::NewApply | Phase::NewPlan | Phase::WayBack => true,
    }
}

pub fn assess(trace: &Trace) -> Rehearsal {
    let (evidence, mut rehearsal) = (Evidence::of(trace), Rehearsal::default());
    plans::assess(&evidence, &mut rehearsal);
    objects::assess(&evidence, &mut rehearsal);
    exports::assess(&evidence, &mut rehearsal);
    errors::assess(&evidence, &mut rehearsal);
    coverage::assess(&evidence, &mut rehearsal);
    rehearsal.notes.extend(fresh_install(&evidence));

    let is_only_ruled_out =
        !rehearsal.risks.is_empty() && rehearsal.risks.iter().all(|it| it.kind == RiskKind::RuledOut);
    if is_only_ruled_out && evidence.seen(Phase::NewPlan).is_some() {
        rehearsal.notes.insert(0, Remark::new("The rehearsal went on without those lines, and found no other risk."));
    }
    rehearsal.risks.sort_by(|a, b| (a.kind, &a.remark.address).cmp(&(b.kind, &b.remark.address)));
    rehearsal.answer = match () {
        () if !rehearsal.risks.is_empty() => Answer::NotSafe,
        () if !rehearsal.obstacles.is_empty() => rehearsal.answer,
        () if evidence.seen(Phase::NewPlan).is_none() => Answer::Unknown,
        () if !rehearsal.review.is_empty() || !rehearsal.untested.is_empty() => Answer::Review,
        () => Answer::Safe,
    };
    redact(&mut rehearsal, &evidence.secrets);
    rehearsal
}

/// The answer as the findings of the last step. A version constraint is no provider's fault, so it is not among them.
pub fn findings(trace: &Trace) -> Vec<Finding> {
    let (rehearsal, evidence) = (assess(trace), Evidence::of(trace));
    let tested = evidence.step(Phase::NewApply).and_then(|step| step.providers.first());
    let of_risk = |Risk { kind, provider, remark }: &Risk| {
        let check = match kind {
            RiskKind::RuledOut => return None,
            RiskKind::Refused => Check::Succeeds,
            RiskKind::Deleted | RiskKind::Replaced => Check::InPlace,
            RiskKind::Changed | RiskKind::OutputChanged => Check::Expectation,
            RiskKind::NeverSettles => Check::Converges,
        };
        let subject = remark.address.clone().map_or(Subject::Step, Subject::Resource);
        Some(match provider.as_ref().filter(|source| tested.is_some_and(|tested| tested.source != **source)) {
            Some(other) => Finding::Unsupported(format!("{other}, which is not under test: {}", remark.whole())),
            None => Finding::Fault(Fault {
                party: Party::Tested,
                ..Fault::new(check, subject, remark.whole()).with([remark.whole()])
            }),
        })
    };
    let mut found: Vec<Finding> = rehearsal.risks.iter().filter_map(of_risk).collect();
    if found.is_empty() && !rehearsal.obstacles.is_empty() {
        found.push(Finding::Broken(rehearsal.obstacles.iter().map(Remark::whole).join("\n")));
    }
    found.extend(rehearsal.review.iter().chain(&rehearsal.untested).map(|it| Finding::Unchecked(it.headline())));
    found
}

/// Where the upgraded objects differ from those that the new programs make from nothing.
fn fresh_install(evidence: &Evidence<'_>) -> Vec<Remark> {
    let Some(position) = evidence.position(Phase::NewApply) else { return Vec::new() };
    let mut found = IndexMap::<String, Vec<String>>::new();
    for finding in checks::of_step(evidence.trace, position) {
        if let Finding::Fault(fault) | Finding::Advice(fault) = finding
            && let (Check::Live | Check::Clears, Subject::Resource(address)) = (fault.check, &fault.subject)
        {
            found.entry(address.clone()).or_default().push(evidence.quote(&fault.text));
        }
    }
    found.into_iter().map(|(address, texts)| evidence.about(&address, "a fresh install would differ", texts)).collect()
}

/// Values and messages were redacted where they were quoted. That leaves the keys of instances.
fn redact(rehearsal: &mut Rehearsal, secrets: &Redactor) {
    let Rehearsal { risks, review, untested, obstacles, notes, deprecations, .. } = rehearsal;
    let others = [review, untested, obstacles, notes, deprecations].into_iter().flatten();
    for remark in risks.iter_mut().map(|risk| &mut risk.remark).chain(others) {
        for text in remark.address.iter_mut().chain(&mut remark.details) {
            if let Some((name, keys)) = text.split_once("[\"") {
                *text = format!("{name}[\"{}", secrets.redact(keys));
            }
        }
    }
}
