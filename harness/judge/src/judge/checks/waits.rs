//! `waits`: an apply that is to wait does not end before its objects are ready.

use tfconform_format::scenario::Check;

use crate::{
    judge::{Fault, Finding},
    trace::{StepTrace, Unready},
};

pub fn findings(_: &[StepTrace], step: &StepTrace) -> Vec<Finding> {
    let describe = |Unready { address, location }: &Unready| {
        let text = format!("{address} is to wait, but its apply ended before {location} was ready");
        Finding::Fault(Fault::of_resource(Check::Waits, address, text).with([location]))
    };
    step.unready.iter().map(describe).collect()
}
