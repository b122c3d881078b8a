//! Runs every check on a step, and sorts out the findings that do not count against the tested provider.

use tfconform_format::scenario::Check;

use super::{converges, destroys, expectation, in_place, live, secrets, succeeds};
use crate::{
    judge::{Finding, Subject, blame, twin},
    trace::{Obstacle, StepTrace, Trace},
};

/// It gets the steps up to the one that it is to judge, and that step.
type Examine = fn(&[StepTrace], &StepTrace) -> Vec<Finding>;

const CHECKS: [Examine; 8] = [
    succeeds::findings,
    in_place::findings,
    expectation::findings,
    live::findings,
    twin::findings,
    converges::findings,
    destroys::findings,
    secrets::findings,
];

/// All that is found in the step with this index.
pub fn findings(trace: &Trace, index: usize) -> Vec<Finding> {
    let (steps, step) = (&trace.steps[..=index], &trace.steps[index]);
    let obstacles = step.obstacles.iter().map(|obstacle| match obstacle.clone() {
        Obstacle::NoController(reason) | Obstacle::NoRelease(reason) => Finding::Unsupported(reason),
        Obstacle::Broken(cause) => Finding::Broken(cause),
    });
    let found = CHECKS.iter().flat_map(|check| check(steps, step));
    obstacles.chain(found.filter_map(|finding| weigh(finding, step, &trace.counted_checks))).collect()
}

fn weigh(finding: Finding, step: &StepTrace, counted: &[Check]) -> Option<Finding> {
    let of_resource = match &finding {
        Finding::Fault(fault) => match &fault.subject {
            Subject::Resource(address) => blame::provider_of(address, step),
            Subject::Process | Subject::Step => None,
        },
        _ => None,
    };
    let other = of_resource.or(step.providers.first()).filter(|provider| !provider.is_tested);
    Some(match (finding, other) {
        (Finding::Fault(fault), _) if step.expected.skips(fault.check) && !fault.is_quoted => return None,
        (Finding::Fault(fault), Some(_)) if fault.check.is_advisory() => return None,
        (Finding::Fault(fault), None) if fault.check.is_advisory() && !counted.contains(&fault.check) => {
            Finding::Advice(fault)
        }
        (Finding::Fault(fault), Some(other)) => Finding::Unsupported(format!(
            "{}, which is not under test, failed `{}`: {}",
            other.label, fault.check, fault.text
        )),
        (Finding::Accepted, Some(other)) => {
            Finding::Unsupported(format!("{}, which is not under test, refused as `may_error` allows", other.label))
        }
        (finding, _) => finding,
    })
}
