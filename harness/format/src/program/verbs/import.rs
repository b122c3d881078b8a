//! `import` and `forget`.

use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    object::ObjectRef,
    program::{Errors, Expected, Import, ImportId, Operation, context::Context},
    scenario::{self, Forget, Via},
};

pub fn import(context: &mut Context, options: &scenario::Import, at: &FieldPath) -> Compiled {
    let resource = context.resource(&options.resource, at);
    let id = match (context.text("id", &options.id, at), context.configuration.manifests.get(&resource.0)) {
        (Some(id), _) => ImportId::Given(id),
        (None, Some(manifest)) => ImportId::OfObject(ObjectRef::of(manifest)),
        (None, None) if resource.0.contains('.') => {
            context.require(context.has_state, at, "needs an `id`, since no earlier step has put it into the state");
            ImportId::Remembered
        }
        (None, None) => {
            let was_removed = !context.manifest(&resource.0, at).is_null();
            context.require(!was_removed, at, "needs an `id`, since its manifest was removed");
            ImportId::Remembered
        }
    };
    let errors = match (context.text("error", &options.error, at), context.text("may_error", &options.may_error, at)) {
        (Some(text), _) => Errors::Required(text),
        (None, Some(text)) => Errors::Accepted(text),
        (None, None) => Errors::None,
    };
    context.has_state = true;
    let import = Import { resource, id };
    if options.via == Via::Block {
        let message = "runs nothing with `via: block`; move its error to the next plan or apply";
        context.require(errors == Errors::None, at, message);
        return Compiled::new(format!("{} by block", options.resource), Operation::ImportBlock(import));
    }
    let about = format!("{} by command", options.resource);
    Compiled { about, operation: Operation::Import(import), expected: Expected { errors, ..Expected::default() } }
}

pub fn forget(context: &mut Context, options: &Forget, at: &FieldPath) -> Compiled {
    Compiled::new(&options.resource, Operation::Forget(vec![context.resource(&options.resource, at)]))
}
