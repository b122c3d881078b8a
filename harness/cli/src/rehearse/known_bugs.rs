//! The known bugs that a move brings and mends, for the types that the folder uses.

use std::{collections::BTreeSet, sync::Arc};

use tfconform_base::version::Version;
use tfconform_format::{
    hcl::Address,
    module::Survey,
    scenario::{KnownBug, Scenario},
};
use tfconform_judge::judge::{
    holds,
    known_bugs::{Conditions, applying},
    rehearsal::{MovedBug, Rehearsal},
};
use tfconform_runtime::session::{EngineChoice, ProviderChoice};

use super::Question;
use crate::sweep::resources::{listed_as, used_by};

/// Those that this rehearsal has met come first. `survey` is of the new side.
pub fn of_move(
    question: &Question,
    rehearsal: &Rehearsal,
    survey: &Survey,
    suite: &[Arc<Scenario>],
    kubernetes: &Version,
) -> Vec<MovedBug> {
    let headers = survey.for_cluster.keys().filter_map(|address| Address::parse(address)?.header());
    let types: BTreeSet<String> = headers.map(|[block, kind, _]| listed_as(block, kind)).collect();
    let remarks = rehearsal.risks.iter().map(|risk| &risk.remark).chain(&rehearsal.review);
    let said: Vec<String> = remarks.map(|remark| format!("{} {}", remark.text, remark.details.join(" "))).collect();

    let mut found = Vec::new();
    for pair in question.providers.iter().filter(|pair| pair.old.is_release() && pair.new.is_release()) {
        for scenario in suite.iter().filter(|scenario| !scenario.known_bugs.is_empty()) {
            let entries = |provider: &ProviderChoice, engine: &EngineChoice| {
                let (version, engine, engine_version) = (&provider.counts_as(), engine.name(), engine.version());
                let on = Conditions { provider: &provider.profile, version, engine, engine_version, kubernetes };
                let applies = |bug: &&KnownBug| applying(scenario, on).any(|it| std::ptr::eq(it, *bug));
                Vec::from_iter(scenario.known_bugs.iter().filter(applies))
            };
            let (old, new) = (entries(&pair.old, &question.engines.old), entries(&pair.new, &question.engines.new));
            if old.is_empty() == new.is_empty() {
                continue;
            }
            let mut messages = new.iter().flat_map(|bug| &bug.message).flat_map(|texts| texts.iter());
            let used = used_by(scenario, &pair.new.profile);
            if !used.is_disjoint(&types) {
                found.push(MovedBug {
                    scenario: scenario.id.clone(),
                    provider: pair.new.profile.source.clone(),
                    change: if new.is_empty() { "mends" } else { "brings" },
                    workaround: new.iter().find_map(|bug| bug.workaround.clone()),
                    description: scenario.description.trim().to_owned(),
                    was_seen: messages.any(|message| said.iter().any(|text| holds(text, message))),
                });
            }
        }
    }
    found.sort_by_key(|bug| (!bug.was_seen, bug.change));
    found
}
