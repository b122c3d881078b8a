//! `simulate`.

use tfconform_base::json::FieldPath;

use super::table::Compiled;
use crate::{
    program::{Operation, Write, context::Context},
    scenario::{Pace, Simulate},
};

pub fn simulate(context: &mut Context, options: &Simulate, at: &FieldPath) -> Compiled {
    context.require(options.given().next().is_some(), at, "needs `pods`, `addresses` or `volumes`");
    for (key, _) in options.given().filter(|(key, pace)| *pace == Pace::Fail && *key != "pods") {
        context.reject(&at.key(key), format!("lets the {key} fail, which only pods can; write `never`"));
    }
    let has_node = context.scenario.requires.controllers.is_none();
    context.require(has_node, at, "needs the simulated node, which `requires: {controllers}` rules out; remove one");
    let about = Vec::from_iter(options.given().map(|(key, pace)| format!("{key} {pace}")));
    Compiled::new(about.join(", "), Operation::Write(Write::Simulate(options.clone())))
}
