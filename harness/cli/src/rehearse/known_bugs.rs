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

use super::{
    Question,
    attribution::{self, Cause},
};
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

    let (mut found, mut messages) = (Vec::new(), Vec::new());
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
            let used = used_by(scenario, &pair.new.profile);
            if !used.is_disjoint(&types) {
                let texts = new.iter().flat_map(|bug| &bug.message).flat_map(|texts| texts.iter());
                messages.push((scenario, used, Vec::from_iter(texts)));
                found.push(MovedBug {
                    scenario: scenario.id.clone(),
                    provider: pair.new.profile.source.clone(),
                    change: if new.is_empty() { "mends" } else { "brings" },
                    workaround: new.iter().find_map(|bug| bug.workaround.clone()),
                    description: scenario.description.trim().to_owned(),
                    was_seen: false,
                    may_be_seen: false,
                });
            }
        }
    }
    for remark in rehearsal.risks.iter().map(|risk| &risk.remark).chain(&rehearsal.review) {
        let (text, address) = (remark.whole(), remark.address.as_deref());
        let kind = address.and_then(|it| Address::parse(it)?.header()).map(|[block, kind, _]| listed_as(block, kind));
        let alike = messages.iter().enumerate().filter(|(_, (_, used, texts))| {
            kind.as_ref().is_none_or(|kind| used.contains(kind)) && texts.iter().any(|message| holds(&text, message))
        });
        let alike: Vec<_> = alike.map(|(position, (scenario, ..))| (position, attribution::blocks(scenario))).collect();
        if alike.is_empty() {
            continue;
        }
        let failing = address.and_then(|address| attribution::block_at(survey.place_of(address)?));
        match attribution::attribute(failing.as_ref(), &alike) {
            Cause::One(position) => found[position].was_seen = true,
            Cause::AnyOf(positions) => positions.into_iter().for_each(|it| found[it].may_be_seen = true),
        }
    }
    found.iter_mut().for_each(|bug| bug.may_be_seen &= !bug.was_seen);
    found.sort_by_key(|bug| (!bug.was_seen, !bug.may_be_seen, bug.change));
    found
}
