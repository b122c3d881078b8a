//! `fault`.

use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    program::{Fault, FaultEffect, Operation, context::Context},
    scenario,
};

pub fn fault(context: &mut Context, options: &scenario::Fault, at: &FieldPath) -> Compiled {
    let scenario::Fault { on, status, retry_after, times, drop, .. } = *options;
    context.require(status.is_some() != drop, at, "needs either `status` or `drop: true`");
    let is_refusal = status.is_none_or(|code| (400..600).contains(&code));
    context.require(is_refusal, &at.key("status"), "needs a status from 400 to 599");
    context.require(!(drop && retry_after.is_some()), at, "has `retry_after`, which needs `status`");
    let target = options.object.as_ref().map(|object| context.target(object, at));
    let effect = status.map_or(FaultEffect::Drop, |status| FaultEffect::Refuse { status, retry_after });
    let about = target.as_ref().map(ToString::to_string).unwrap_or_default();
    Compiled::new(about, Operation::Fault(Fault { on, target, times: times.map_or(1, u32::from), effect }))
}
