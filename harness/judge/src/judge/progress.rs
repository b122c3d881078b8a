//! What the executor asks as a run goes on: whether to look further, and whether to take the next step.

use tfconform_format::program::Stop;

use super::{Finding, findings};
use crate::trace::{StepTrace, Trace};

/// What comes after a step.
pub struct Next {
    /// Whether something went wrong whose cause must be looked for in the cluster.
    pub needs_inquiry: bool,
    pub goes_on: bool,
}

pub fn after_step(trace: &Trace) -> Next {
    let step = last(trace);
    match trace.stop {
        Stop::AtFinding => {
            let findings = findings(trace, trace.steps.len() - 1);
            let is_suspect = |finding: &Finding| {
                matches!(finding, Finding::Fault(_) | Finding::Unsupported(_) | Finding::Unloadable(_))
            };
            Next {
                needs_inquiry: findings.iter().filter(|it| it.stops()).any(is_suspect),
                goes_on: !findings.iter().any(Finding::stops),
            }
        }
        Stop::AsRehearsal => Next { needs_inquiry: !step.succeeded(), goes_on: true },
        Stop::AtSharedError => Next { needs_inquiry: false, goes_on: step.lets_batch_go_on() },
    }
}

/// Whether the apply under way needs no more evidence, since its remaining checks could change nothing.
pub fn is_decided(trace: &Trace) -> bool {
    let step = last(trace);
    match trace.stop {
        Stop::AtFinding => !step.succeeded() || findings(trace, trace.steps.len() - 1).iter().any(Finding::is_final),
        Stop::AsRehearsal => !step.succeeded(),
        Stop::AtSharedError => !step.lets_batch_go_on(),
    }
}

fn last(trace: &Trace) -> &StepTrace {
    trace.steps.last().expect("a step has begun")
}
