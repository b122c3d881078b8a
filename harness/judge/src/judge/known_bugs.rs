//! Which `known_bugs` entries apply to a run, and whether a failure is one of them.

use tfconform_base::version::Version;
use tfconform_format::{
    provider::Profile,
    scenario::{Check, EngineName, KnownBug, Scenario},
};

use super::blame::holds;

/// What a run was made on.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub provider: &'a Profile,
    pub version: &'a Version,
    pub engine: EngineName,
    pub engine_version: &'a Version,
    pub kubernetes: &'a Version,
}

pub fn applying<'a>(scenario: &'a Scenario, conditions: Conditions<'a>) -> impl Iterator<Item = &'a KnownBug> {
    scenario.known_bugs.iter().filter(move |bug| {
        conditions.provider.is(&bug.provider)
            && bug.version.includes(conditions.version)
            && bug.engine.is_none_or(|engine| engine == conditions.engine)
            && bug.engine_version.as_ref().is_none_or(|ranges| ranges.includes(conditions.engine_version))
            && bug.kubernetes.as_ref().is_none_or(|ranges| ranges.includes(conditions.kubernetes))
    })
}

/// `evidence` has the run's namespace as `${var.namespace}`, which is how a message would name it.
pub fn describes(bug: &KnownBug, scenario: &Scenario, step: Option<usize>, check: Check, evidence: &[String]) -> bool {
    let is_seen = |message: &String| evidence.iter().any(|text| holds(text, message));
    bug.step.is(step, &scenario.steps)
        && bug.check == check
        && bug.message.as_ref().is_none_or(|messages| messages.iter().any(is_seen))
}
