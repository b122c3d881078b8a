//! `plan` and `apply`.

use itertools::Itertools;
use tfconform_base::json::FieldPath;

use super::table::{Compiled, compile};
use crate::{
    program::{Errors, Expected, Meanwhile, Operation, PlanFlags, context::Context},
    scenario::{Expect, Plan},
};

const WRITES: &str = "create, patch, delete, crds, simulate, webhook and user";

pub fn plan(context: &mut Context, options: &Plan, at: &FieldPath) -> Compiled {
    let is_plain = !options.saved && options.meanwhile.is_empty();
    context.require(is_plain, at, "is a plan, but `saved` and `meanwhile` belong to `apply`");
    context.has_saved_plan = options.error.is_none();
    compiled(context, options, Operation::Plan(flags(options)), at)
}

pub fn apply(context: &mut Context, options: &Plan, at: &FieldPath) -> Compiled {
    if options.saved {
        let no_plan = "applies a saved plan, but no `plan` step has made one since the last apply";
        context.require(context.has_saved_plan, &at.key("saved"), no_plan);
        let has_flags = "applies a saved plan, so `refresh` and `destroy` belong to that `plan` step";
        context.require(options.refresh && !options.destroy, at, has_flags);
    }
    (context.has_saved_plan, context.has_state) = (false, true);
    let mut writes = Vec::new();
    for (index, step) in options.meanwhile.iter().enumerate() {
        let at = at.key("meanwhile").index(index);
        let instruction = compile(context, step, &at.key(&step.to_string()));
        match instruction.operation {
            Operation::Write(write) => writes.push((instruction.title, write)),
            _ => context.reject(&at, format!("has `{step}` under `meanwhile`, which takes {WRITES}")),
        }
    }
    let meanwhile = (!writes.is_empty()).then_some(Meanwhile { writes, after: options.after });
    compiled(context, options, Operation::Apply((!options.saved).then(|| flags(options)), meanwhile), at)
}

fn flags(options: &Plan) -> PlanFlags {
    PlanFlags { refresh: options.refresh, destroy: options.destroy }
}

fn compiled(context: &mut Context, options: &Plan, operation: Operation, at: &FieldPath) -> Compiled {
    let has_use = options.after.is_none() || !options.meanwhile.is_empty();
    context.require(has_use, &at.key("after"), "has `after`, which needs `meanwhile`");
    let errors = match (context.text("error", &options.error, at), context.text("may_error", &options.may_error, at)) {
        (None, None) if options.may_fail => Errors::Any,
        (None, None) => Errors::None,
        (Some(text), None) if !options.may_fail => Errors::Required(text),
        (None, Some(text)) if !options.may_fail => Errors::Accepted(text),
        _ => {
            context.reject(at, "can have only one of `error`, `may_error` and `may_fail`");
            Errors::None
        }
    };
    if let Some(Expect::Each(resources)) = &options.expect {
        resources.keys().for_each(|resource| drop(context.resource(resource, &at.key("expect").key(resource))));
    }
    let expected = Expected {
        errors,
        actions: options.expect.clone(),
        warning: context.text("warning", &options.warning, at),
        skipped_checks: context.skipped_checks(&options.skip_checks, at),
    };
    let manners =
        [(options.saved, "the saved plan"), (options.destroy, "-destroy"), (!options.refresh, "-refresh=false")];
    let about = manners.iter().filter_map(|(applies, words)| applies.then_some(*words)).join(" ");
    Compiled { about, operation, expected }
}
