//! `fault`: arming the recorder for the next engine step.

use tfconform_format::program::{Fault, Target};

use super::target;
use crate::{
    execute::execution::{Execution, Outcome},
    recorder::{Aim, Injection},
};

pub async fn arm(run: &mut Execution<'_, '_>, fault: &Fault) -> Outcome {
    let (context, configuration) = (run.context, &run.configurations.current);
    let aim = match &fault.target {
        None => Aim::Any,
        Some(Target::MadeBy(address))
            if run.inventory.made_by(address).is_empty()
                && let Some(name) = target::written_name(context, configuration, address) =>
        {
            Aim::Named(name)
        }
        Some(target) => Aim::Object(target::locate(context, &run.inventory, configuration, target).await?),
    };
    context.recorder.log().send_modify(|log| log.injections.push(Injection::new(fault, aim)));
    Ok(())
}

/// Takes the faults away. If one never fired, the scenario has tested nothing.
pub fn disarm(run: &mut Execution<'_, '_>) {
    let step = run.trace.current();
    run.context
        .recorder
        .log()
        .send_modify(|log| step.fault_never_fired = log.injections.drain(..).any(|armed| !armed.fired));
}
