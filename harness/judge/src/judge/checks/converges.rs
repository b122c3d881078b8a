//! `converges`: after an apply, a new plan succeeds and changes no resource.

use tfconform_format::{
    program::Errors,
    scenario::{Action, Check},
};

use super::{expectation::of_change, succeeds};
use crate::{
    engine::{ResourceChange, changed_attributes, changed_blanks},
    judge::{Fault, Finding},
    trace::StepTrace,
};

pub fn findings(steps: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let Some(work) = &step.next_plan else { return Vec::new() };
    let changes = work.plan.iter().flat_map(|plan| plan.changes()).filter(|change| change.action() != Action::NoOp);
    let errors = succeeds::of_reply(steps, step, &work.reply, &Errors::None, Check::Converges);
    errors.into_iter().chain(changes.map(describe).map(Finding::Fault)).collect()
}

fn describe(change: &ResourceChange) -> Fault {
    let fault = |rest: String| {
        of_change(Check::Converges, change, format!("the next plan would {} {}{rest}", change.action(), change.address))
    };
    let paths: Vec<String> = changed_attributes(change).iter().map(|attribute| attribute.path.to_string()).collect();
    match change.action() {
        Action::Update if paths.is_empty() => {
            let blanks: Vec<String> = changed_blanks(change).iter().map(ToString::to_string).collect();
            let detail = (!blanks.is_empty()).then(|| format!(": {}", blanks[..blanks.len().min(8)].join(", ")));
            Fault { detail, ..fault(", although only nulls, unknowns or types differ".into()).with(blanks) }
        }
        Action::Update => fault(format!(": {}", paths.join(", "))),
        _ => fault(String::new()),
    }
}
