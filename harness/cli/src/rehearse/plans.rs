//! What a rehearsal's plans say: replacements, deletions, and changes that never end.

use std::collections::{BTreeSet, HashMap};

use tfconform_format::scenario::Action;
use tfconform_judge::{
    engine::{ResourceChange, changed_attributes, changed_blanks, replace_paths},
    trace::Phase,
};

use super::{Rehearsal, Remark, RiskKind, assess::Evidence};

pub fn assess(evidence: Evidence<'_>, rehearsal: &mut Rehearsal) {
    let changes = |phase| {
        let all = evidence.plan(phase).into_iter().flat_map(|plan| plan.changes());
        all.filter(|change| change.action() != Action::NoOp)
    };
    for change in changes(Phase::OldPlan) {
        let text = format!("the old release would {} it too, right after its own apply", change.action());
        rehearsal.notes.push(evidence.about(&change.address, text, Vec::from_iter(paths(change))));
    }
    let endless: HashMap<&str, &ResourceChange> =
        changes(Phase::OldPlanAgain).map(|it| (it.address.as_str(), it)).collect();
    rehearsal.never_settled = !endless.is_empty();
    let is_new = |change: &&ResourceChange| {
        let is_same = |old: &&ResourceChange| old.action() == change.action() && paths(change).is_subset(&paths(old));
        !endless.get(change.address.as_str()).is_some_and(is_same)
    };

    let mut updated = Vec::new();
    for change in changes(Phase::NewApply).filter(is_new) {
        let about = |text: &str, details| evidence.about(&change.address, text, details);
        let (kind, remark) = match change.action() {
            Action::Replace => {
                let causes = replace_paths(change).into_iter().map(|path| format!("{path} forces the replacement"));
                (Some(RiskKind::Replaced), about("would be replaced", causes.collect()))
            }
            Action::Delete => (Some(RiskKind::Deleted), about("would be deleted", Vec::new())),
            Action::Create => (None, about("would be created", Vec::new())),
            Action::Forget => (None, about("would leave the state, and stay in the cluster", Vec::new())),
            Action::Update | Action::NoOp => {
                updated.push(format!("{}: {}", change.address, Vec::from_iter(paths(change)).join(", ")));
                continue;
            }
        };
        // What a helper's new value does to the cluster shows in the objects.
        match kind.filter(|_| evidence.provider(&change.address).is_some()) {
            Some(kind) => rehearsal.risks.push(evidence.risk(kind, remark)),
            None => rehearsal.notes.push(remark),
        }
    }
    if !updated.is_empty() {
        rehearsal
            .notes
            .push(Remark { details: updated, ..Remark::new("The first plan after the upgrade shows updates.") });
    }
    for change in changes(Phase::NewPlan).filter(is_new) {
        let text = format!("never settles: after the upgrade is applied, the next plan would {} it", change.action());
        let remark = evidence.about(&change.address, text, Vec::from_iter(paths(change)));
        rehearsal.risks.push(evidence.risk(RiskKind::NeverSettles, remark));
    }
}

/// The attributes that an update changes, or that force a replacement. Those that only become unknown follow from the
/// others, and each release has its own, so they count only where there is nothing else.
fn paths(change: &ResourceChange) -> BTreeSet<String> {
    if change.action() != Action::Update {
        return replace_paths(change).into_iter().collect();
    }
    let (unknown, known): (Vec<_>, Vec<_>) =
        changed_attributes(change).into_iter().partition(|it| it.after == tfconform_judge::engine::Shown::Unknown);
    match (known.is_empty(), unknown.is_empty()) {
        (false, _) => known.iter().map(|attribute| attribute.path.to_string()).collect(),
        (true, false) => unknown.iter().map(|attribute| attribute.path.to_string()).collect(),
        (true, true) => changed_blanks(change).iter().map(ToString::to_string).collect(),
    }
}
