//! What a rehearsal's plans say: replacements, deletions, changes that never end, and deprecations.

use std::collections::{BTreeMap, BTreeSet};

use tfconform_format::{module::without_indexes, program::Phase, scenario::Action};

use super::{Rehearsal, Remark, RiskKind, errors, evidence::Evidence};
use crate::engine::{ResourceChange, Shown, changed_attributes, changed_blanks, replace_paths};

/// What a phase's plan changes, by address.
pub fn changing<'a>(evidence: &Evidence<'a>, phase: Phase) -> BTreeMap<&'a str, &'a ResourceChange> {
    evidence.changes(phase).into_iter().filter(|(_, change)| change.action() != Action::NoOp).collect()
}

pub fn assess(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let endless = changing(evidence, Phase::OldPlanAgain);
    for (address, change) in &endless {
        let text = format!("the old release would {} it too, right after its own apply", change.action());
        rehearsal.notes.push(evidence.about(address, text, Vec::from_iter(paths(evidence, change))));
    }
    let is_new = |change: &&ResourceChange| {
        let is_same = |old: &&ResourceChange| {
            old.action() == change.action() && paths(evidence, change).is_subset(&paths(evidence, old))
        };
        !endless.get(change.address.as_str()).is_some_and(is_same)
    };

    let mut updated = Vec::new();
    for change in changing(evidence, Phase::NewApply).into_values().filter(is_new) {
        let about = |text: &str, details| evidence.about(&change.address, text, details);
        let block = without_indexes(&change.address);
        let is_in_place = matches!(change.action(), Action::Update | Action::Forget);
        if !is_in_place && evidence.surveys().any(|survey| survey.provisioned.contains(&block)) {
            rehearsal.review.push(about("its provisioner would run, and was not run here", Vec::new()));
        }
        let (kind, remark) = match change.action() {
            Action::Replace => {
                let causes = paths(evidence, change).into_iter().map(|path| format!("{path} forces the replacement"));
                (Some(RiskKind::Replaced), about("would be replaced", causes.collect()))
            }
            Action::Delete => (Some(RiskKind::Deleted), about("would be deleted", Vec::new())),
            Action::Create => (None, about("would be created", Vec::new())),
            Action::Forget => (None, about("would leave the state, and stay in the cluster", Vec::new())),
            Action::Update | Action::NoOp => {
                let paths = Vec::from_iter(paths(evidence, change)).join(", ");
                updated.push(format!("{}: {paths}", change.address));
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
    for change in changing(evidence, Phase::NewPlan).into_values().filter(is_new) {
        let text = format!("never settles: after the upgrade is applied, the next plan would {} it", change.action());
        let remark = evidence.about(&change.address, text, Vec::from_iter(paths(evidence, change)));
        rehearsal.risks.push(evidence.risk(RiskKind::NeverSettles, remark));
    }
    rehearsal.deprecations = deprecations(evidence);
}

/// The warnings of a deprecation that only the new side gives: one remark for each wording, which has the name to use.
fn deprecations(evidence: &Evidence<'_>) -> Vec<Remark> {
    let warnings = |phase| {
        let all =
            evidence.step(phase).and_then(|step| step.work.as_ref()).into_iter().flat_map(|work| &work.reply.warnings);
        all.filter(|warning| warning.to_string().to_lowercase().contains("deprecat"))
    };
    let known: BTreeSet<String> = warnings(Phase::OldPlan).map(ToString::to_string).collect();
    let mut found = BTreeMap::<String, BTreeSet<String>>::new();
    for warning in warnings(Phase::NewApply).filter(|warning| !known.contains(&warning.to_string())) {
        let Remark { address, place, text, details } = errors::remark(evidence, Phase::NewApply, warning);
        // An engine repeats the warning for each expression that reads the resource.
        if !matches!(warning.block()[..], ["resource" | "data" | "provider", ..]) || text.contains("derived") {
            continue;
        }
        let text = details.into_iter().next().unwrap_or(text);
        let user = Remark { address: address.map(|it| without_indexes(&it)), place, ..Remark::default() }.headline();
        found.entry(text).or_default().insert(user.trim_end_matches([':', ' ']).to_owned());
    }
    found.into_iter().map(|(text, users)| Remark { details: Vec::from_iter(users), ..Remark::new(text) }).collect()
}

/// The attributes that an update changes, or that force a replacement. Those that only become unknown follow from the
/// others, and each release has its own, so they count only where there is nothing else.
fn paths(evidence: &Evidence<'_>, change: &ResourceChange) -> BTreeSet<String> {
    let (unknown, known): (Vec<_>, Vec<_>) =
        changed_attributes(change).into_iter().partition(|it| it.after == Shown::Unknown);
    let paths = match (known.is_empty(), unknown.is_empty()) {
        _ if change.action() != Action::Update => replace_paths(change),
        (false, _) => known.iter().map(|attribute| attribute.path.to_string()).collect(),
        (true, false) => unknown.iter().map(|attribute| attribute.path.to_string()).collect(),
        (true, true) => changed_blanks(change).iter().map(ToString::to_string).collect(),
    };
    paths.iter().map(|path| evidence.secrets.redact(path)).collect()
}
