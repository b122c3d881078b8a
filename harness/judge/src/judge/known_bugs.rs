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
    scenario.known_bugs.iter().filter(move |bug| applies(bug, conditions))
}

/// The check and the messages of the bugs that are only a note in this scenario, since it does not list them itself.
pub fn everywhere(all: &[KnownBug], scenario: &Scenario, conditions: Conditions) -> Vec<(Check, String)> {
    let messages =
        |bug: &KnownBug| Vec::from_iter(bug.message.iter().flat_map(|it| it.iter()).map(|it| (bug.check, it.clone())));
    let own: Vec<_> = scenario.known_bugs.iter().flat_map(messages).collect();
    all.iter().filter(|bug| applies(bug, conditions)).flat_map(messages).filter(|it| !own.contains(it)).collect()
}

fn applies(bug: &KnownBug, conditions: Conditions) -> bool {
    conditions.provider.is(&bug.provider)
        && bug.version.includes(conditions.version)
        && bug.engine.is_none_or(|engine| engine == conditions.engine)
        && bug.engine_version.as_ref().is_none_or(|ranges| ranges.includes(conditions.engine_version))
        && bug.kubernetes.as_ref().is_none_or(|ranges| ranges.includes(conditions.kubernetes))
}

/// `evidence` has the run's namespace as `${var.namespace}`, which is how a message would name it.
pub fn describes(bug: &KnownBug, scenario: &Scenario, step: Option<usize>, check: Check, evidence: &[String]) -> bool {
    bug.step.is(step, &scenario.steps) && bug.check == check && is_seen(bug, evidence)
}

pub(super) fn is_seen(bug: &KnownBug, evidence: &[String]) -> bool {
    let is_there = |message: &String| evidence.iter().any(|text| holds(text, message));
    bug.message.as_ref().is_none_or(|messages| messages.iter().any(is_there))
}
