//! `fault`: arming the recorder for the next engine step.

use crate::{
    recorder::Injection,
    runner::run::{Flow, Run},
    scenario::Fault,
};

impl Run<'_> {
    pub async fn arm(&mut self, fault: &Fault) -> Flow {
        let object = match &fault.object {
            Some(object) => Some(self.world.locate(&self.world.reference(object)).await?),
            None => None,
        };
        self.world.recorder.log().send_modify(|log| log.injections.push(Injection::new(fault, object)));
        Ok(())
    }

    /// Takes the faults away, and complains if one never fired: the scenario has then tested nothing.
    pub fn disarm(&mut self) -> Option<String> {
        let mut all_fired = true;
        self.world
            .recorder
            .log()
            .send_modify(|log| all_fired = log.injections.drain(..).all(|injection| injection.fired));
        (!all_fired).then(|| "the fault never fired: the provider sent no such request".to_owned())
    }
}
