//! `assert`.

use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    program::{Assertion, Operation, Wanted, context::Context},
    scenario::Assert,
};

pub fn assert(context: &mut Context, options: &Assert, at: &FieldPath) -> Compiled {
    let subjects = [options.object.is_some(), options.state.is_some(), options.outputs.is_some()];
    let has_one = subjects.iter().filter(|is_set| **is_set).count() == 1;
    context.require(has_one, at, "needs exactly one of `object`, `state` and `outputs`");
    let matches = options.has.is_some() || options.contains.is_some() || !options.lacks.is_empty();
    context.require(!(options.absent && matches), at, "cannot be both `absent` and matched; keep one");
    let outputs_alone = options.outputs.is_none() || !(matches || options.absent);
    context.require(outputs_alone, at, "matches `outputs` by themselves; remove its other matchers");
    let can_change = options.within.is_none() || options.object.is_some();
    context.require(can_change, &at.key("within"), "has `within`, but only a live object can change");
    for (index, pointer) in options.lacks.iter().enumerate() {
        if pointer.is_empty() || json_patch::jsonptr::Pointer::parse(pointer).is_err() {
            let message = format!("lacks \"{pointer}\", which is not a JSON Pointer such as /spec/replicas");
            context.reject(&at.key("lacks").index(index), message);
        }
    }

    let [has, contains, outputs] =
        [&options.has, &options.contains, &options.outputs].map(|map| map.clone().unwrap_or_default().into());
    let wanted =
        if options.absent { Wanted::Absent } else { Wanted::Present { has, contains, lacks: options.lacks.clone() } };
    let (about, assertion) = match (&options.object, &options.state) {
        (Some(object), _) => (
            object.to_string(),
            Assertion::Object { target: context.target(object, at), wanted, within: options.within },
        ),
        (None, Some(name)) => {
            let resource = context.resource(name, &at.key("state"));
            (format!("the state of {name}"), Assertion::State { resource, wanted })
        }
        (None, None) => ("outputs".to_owned(), Assertion::Outputs(outputs)),
    };
    Compiled::new(about, Operation::Assert(assertion))
}
