//! From a step to the code of its verb.

use tfconform_base::json::FieldPath;

use super::{access, assert, configure, edit, fault, import, plan, simulate, write};
use crate::{
    program::{Expected, Instruction, Operation, context::Context},
    scenario::Step,
};

/// What a verb makes of its step. Where the step has a mistake, the operation is never run.
pub struct Compiled {
    /// The words of the title after the verb.
    pub about: String,
    pub operation: Operation,
    pub expected: Expected,
}

impl Compiled {
    pub fn new(about: impl ToString, operation: Operation) -> Self {
        Self { about: about.to_string(), operation, expected: Expected::default() }
    }
}

pub fn compile(context: &mut Context, step: &Step, at: &FieldPath) -> Instruction {
    let Compiled { about, operation, expected } = match step {
        Step::Plan(options) => plan::plan(context, options, at),
        Step::Apply(options) => plan::apply(context, options, at),
        Step::Import(options) => import::import(context, options, at),
        Step::Forget(options) => import::forget(context, options, at),
        Step::Destroy(_) => Compiled::new("", Operation::Destroy),
        Step::Use(release) => Compiled::new(release, Operation::Use(release.clone())),
        Step::Edit(patches) => edit::edit(context, patches, at),
        Step::Configure(options) => configure::configure(context, options, at),
        Step::Create(options) => write::create(context, options, at),
        Step::Patch(options) => write::patch(context, options, at),
        Step::Delete(object) => write::delete(context, object, at),
        Step::Crds(paths) => write::crds(context, paths),
        Step::Simulate(options) => simulate::simulate(context, options, at),
        Step::Webhook(options) => access::webhook(context, options, at),
        Step::User(user) => access::user(context, user, at),
        Step::Fault(options) => fault::fault(context, options, at),
        Step::Assert(options) => assert::assert(context, options, at),
    };
    let title = format!("{step} {about}").trim_end().to_owned();
    Instruction { title, name: step.name().map(str::to_owned), operation, expected, phase: None }
}
