//! `create`, `patch`, `delete` and `crds`: the verbs that go behind the provider's back.

use serde_json::Value;
use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    object::ObjectRef,
    program::{Operation, Patch, Write, context::Context},
    scenario::{self, Create, Object},
};

pub fn create(context: &mut Context, options: &Create, at: &FieldPath) -> Compiled {
    let (about, object) = match &options.object {
        Value::String(name) => (name.clone(), Value::clone(&context.manifest(name, at))),
        object => {
            context.whole_object(object, &at.key("object"), "creates an object that");
            (ObjectRef::of(object).to_string(), object.clone())
        }
    };
    let manager = options.manager.as_deref().unwrap_or("kubectl-create").to_owned();
    Compiled::new(about, Operation::Write(Write::Create { object, manager }))
}

pub fn patch(context: &mut Context, options: &scenario::Patch, at: &FieldPath) -> Compiled {
    let target = context.target(&options.object, at);
    context.require(options.merge.is_some() != options.apply.is_some(), at, "needs either `merge` or `apply`");
    let patch = match options.apply.clone() {
        Some(fields) => Patch::Apply(fields.into()),
        None => Patch::Merge(options.merge.clone().into()),
    };
    let manager = options.manager.as_deref().unwrap_or("kubectl-patch").to_owned();
    Compiled::new(&options.object, Operation::Write(Write::Patch { target, patch, status: options.status, manager }))
}

pub fn delete(context: &mut Context, object: &Object, at: &FieldPath) -> Compiled {
    Compiled::new(object, Operation::Write(Write::Delete(context.target(object, at))))
}

pub fn crds(context: &Context, paths: &[String]) -> Compiled {
    Compiled::new(paths.join(", "), Operation::Write(Write::Crds(context.scenario.crds_at(paths).cloned().collect())))
}
