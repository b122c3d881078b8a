//! `fault`: arming the recorder for the next engine step.

use std::sync::atomic::Ordering;

use tfconform_format::program::{Configuration, Fault, Target};
use tfconform_judge::trace::StepTrace;

use super::target;
use crate::{
    execute::{context::Context, execution::StepResult, inventory::Inventory},
    recorder::{Aim, Injection},
};

pub async fn arm(
    context: &Context<'_>,
    inventory: &Inventory,
    configuration: &Configuration,
    fault: &Fault,
) -> StepResult {
    let aim = match &fault.target {
        None => Aim::Any,
        Some(Target::MadeBy(address))
            if inventory.made_by(address).is_empty()
                && let Some(name) = target::written_name(context, configuration, address) =>
        {
            Aim::Named(name)
        }
        Some(target) => Aim::Object(target::locate(context, inventory, configuration, target).await?),
    };
    context.recorder.log().send_modify(|log| log.injections.push(Injection::new(fault, aim)));
    context.caches_are_stale.store(true, Ordering::Relaxed);
    Ok(())
}

/// Takes the faults away. If one never fired, the scenario has tested nothing.
pub fn disarm(context: &Context<'_>, step: &mut StepTrace) {
    let log = context.recorder.log();
    log.send_modify(|log| step.fault_never_fired = log.injections.drain(..).any(|armed| !armed.fired));
}
