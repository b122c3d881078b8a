//! Which `known_bugs` entries apply to a run, and whether a failure is one of them.

use super::blame;
use crate::{
    provider::Profile,
    scenario::{Check, EngineName, KnownBug, Scenario},
    version::Version,
};

/// What a run was made on.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub provider: &'a Profile,
    pub version: &'a Version,
    pub engine: EngineName,
    pub kubernetes: &'a Version,
}

pub fn applying<'a>(scenario: &'a Scenario, setting: Setting<'a>) -> impl Iterator<Item = &'a KnownBug> {
    scenario.known_bugs.iter().filter(move |bug| {
        setting.provider.is(&bug.provider)
            && bug.version.includes(setting.version)
            && bug.engine.is_none_or(|engine| engine == setting.engine)
            && bug.kubernetes.as_ref().is_none_or(|ranges| ranges.includes(setting.kubernetes))
    })
}

/// `evidence` has the run's namespace as `${var.namespace}`, which is how a message would name it.
pub fn describes(bug: &KnownBug, scenario: &Scenario, step: Option<usize>, check: Check, evidence: &[String]) -> bool {
    let is_seen = |message: &String| evidence.iter().any(|text| blame::holds(text, message));
    bug.step.is(step, &scenario.steps)
        && bug.check == check
        && bug.message.as_ref().is_none_or(|messages| messages.iter().any(is_seen))
}
