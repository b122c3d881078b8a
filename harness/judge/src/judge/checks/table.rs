//! Runs every check on a step, and sorts out the findings that do not count against the tested provider.

use tfconform_format::{hcl::Address, program::Stop, scenario::Check};

use super::{converges, destroys, expectation, in_place, live, secrets, succeeds, values, waits};
use crate::{
    judge::{Fault, Finding, Party, Subject, holds, party::is_built_in, rehearsal, twin},
    trace::{Obstacle, StepTrace, Trace},
};

/// It gets the steps up to the one that it is to judge, and that step.
type Examine = fn(&[StepTrace], &StepTrace) -> Vec<Finding>;

const CHECKS: &[Examine] = &[
    succeeds::findings,
    in_place::findings,
    expectation::findings,
    live::findings,
    twin::findings,
    waits::findings,
    converges::findings,
    destroys::findings,
    secrets::findings,
    values::findings,
];

/// All that is found in the step with this index.
pub fn findings(trace: &Trace, index: usize) -> Vec<Finding> {
    match trace.stop {
        Stop::AsRehearsal if index + 1 == trace.steps.len() => rehearsal::findings(trace),
        Stop::AsRehearsal => Vec::new(),
        Stop::AtFinding | Stop::AtSharedError => of_step(trace, index),
    }
}

/// What the checks find in one step.
pub fn of_step(trace: &Trace, index: usize) -> Vec<Finding> {
    let (steps, step) = (&trace.steps[..=index], &trace.steps[index]);
    let obstacles = step.obstacles.iter().map(|obstacle| match obstacle.clone() {
        Obstacle::NoController(reason) | Obstacle::NoRelease(reason) => Finding::Unsupported(reason),
        Obstacle::Broken(cause) => Finding::Broken(cause),
    });
    let mut found: Vec<Finding> = CHECKS.iter().flat_map(|check| check(steps, step)).collect();
    for finding in &mut found {
        if let Finding::Fault(fault @ Fault { is_quoted: false, .. }) = finding {
            fault.party = party(fault, step);
        }
    }
    // A fault of an unknown party is most likely a consequence of one whose party is known.
    let is_unknown = |finding: &Finding| matches!(finding, Finding::Fault(Fault { party: Party::Unknown, .. }));
    if found.iter().any(|finding| matches!(finding, Finding::Fault(fault) if fault.is_quoted) && !is_unknown(finding)) {
        found.retain(|finding| !is_unknown(finding));
    }
    obstacles.chain(found.into_iter().filter_map(|finding| weigh(finding, step, trace))).collect()
}

fn party(fault: &Fault, step: &StepTrace) -> Party {
    let is_stated = fault.check == Check::Expectation;
    match &fault.subject {
        Subject::Resource(name) if !is_stated || (Address::parse(name).is_some() && !is_built_in(name)) => {
            Party::of_resource(name, step)
        }
        _ => Party::of_scenario(step),
    }
}

fn weigh(finding: Finding, step: &StepTrace, trace: &Trace) -> Option<Finding> {
    let not_tested =
        |label: &str, what: String| Finding::Unsupported(format!("{label}, which is not under test, {what}"));
    let fault = match (finding, Party::of_scenario(step)) {
        (Finding::Fault(fault), _) => fault,
        (Finding::Accepted, Party::Other(label)) => {
            return Some(not_tested(&label, "refused as `may_error` allows".into()));
        }
        (other, _) => return Some(other),
    };
    let is_advisory = fault.check.is_advisory();
    let is_it = |(check, message): &(Check, String)| {
        *check == fault.check && fault.evidence.iter().any(|it| holds(it, message))
    };
    Some(match &fault.party {
        _ if step.expected.skips(fault.check) && !fault.is_quoted => return None,
        Party::Tested if trace.everywhere.iter().any(is_it) => {
            Finding::Note(format!("{} (known bug): {}", fault.check, fault.text))
        }
        Party::Tested if is_advisory && !trace.counted_checks.contains(&fault.check) => Finding::Advice(fault),
        Party::Tested => Finding::Fault(fault),
        _ if is_advisory || !fault.check.stops_a_run() => return None,
        // Such a resource is there to be replaced, or to change, when its inputs do.
        Party::Engine | Party::Helper(_) if !fault.is_quoted && fault.check != Check::Expectation => return None,
        Party::Other(label) | Party::Helper(label) => {
            not_tested(label, format!("failed `{}`: {}", fault.check, fault.text))
        }
        Party::Engine => Finding::Broken(format!("a resource of the engine's own failed: {}", fault.text)),
        Party::Unknown => Finding::Broken(format!("cannot tell which provider is at fault: {}", fault.text)),
    })
}
