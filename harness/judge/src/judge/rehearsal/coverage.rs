//! What a rehearsal tested, what it left out or made up, and what the folder itself rules out.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use tfconform_format::{
    hcl::Address,
    module::{Alteration, AlterationKind, Constraint, Place, Survey, bare_source, without_indexes},
    program::Phase,
};

use super::{Rehearsal, Remark, RiskKind, evidence::Evidence};

pub fn assess(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let Some(old) = evidence.survey(Phase::OldApply) else { return };
    let ran = evidence.changes(Phase::OldPlan);
    (rehearsal.resources, rehearsal.tested) = (ran.len(), ran.len());
    list_alterations(evidence, rehearsal);
    made_up(evidence, rehearsal);
    for empty in rehearsal.not_tested.iter().filter(|it| it.kind == AlterationKind::NoInstance) {
        if old.counted_by_cluster.iter().any(|block| Address::covers(block, &empty.subject)) {
            let text = "has no instance here, but may have some in your cluster; give what it reads with --objects";
            rehearsal.review.push(evidence.about(&empty.subject, text, Vec::new()));
        }
    }
    if !old.unconfigured.is_empty() {
        rehearsal.notes.push(Remark::new(format!(
            "The folder has no provider block for {}. If Terragrunt or a calling module adds one, its settings, such as \
             ignore_annotations, were not tested.",
            old.unconfigured.iter().map(String::as_str).join(" or ")
        )));
    }
    let Some(new) = evidence.survey(Phase::NewApply) else { return };
    ruled_out(evidence, new, rehearsal);
    left_out(evidence, [old, new], rehearsal);
    if new.has_unwatched_reads {
        rehearsal.review.push(Remark::new(
            "What other providers read from the cluster was not compared: that needs an engine from 1.4.",
        ));
    }
    let is_tested = ran.keys().any(|address| evidence.provider(address).is_some());
    if !is_tested && rehearsal.risks.is_empty() && rehearsal.obstacles.is_empty() {
        let text = "With these inputs the folder makes nothing in the cluster, so there is nothing to rehearse.";
        rehearsal.obstacles.push(Remark::new(text));
    }
}

fn list_alterations(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let alteration = |kind, subject: &String, place: Option<&Place>| Alteration {
        kind,
        subject: subject.clone(),
        place: place.cloned(),
    };
    let mut all: Vec<Alteration> = evidence.surveys().flat_map(|survey| survey.alterations.clone()).collect();
    let last = evidence.trace.steps.last().and_then(|step| step.rehearsed.as_ref());
    all.extend(last.iter().flat_map(|it| &it.namespaces).map(|name| alteration(AlterationKind::Namespace, name, None)));
    if let (Some(old), Some(_)) = (evidence.survey(Phase::OldApply), evidence.plan(Phase::OldPlan)) {
        let planned =
            [Phase::OldPlan, Phase::NewApply].into_iter().flat_map(|phase| evidence.changes(phase).into_keys());
        let planned: HashSet<String> = planned.map(without_indexes).collect();
        let is_data =
            |address: &str| Address::parse(address).and_then(|it| it.header()).is_some_and(|it| it[0] == "data");
        let empty = old.for_cluster.keys().filter(|address| !is_data(address) && !planned.contains(*address));
        all.extend(empty.map(|address| alteration(AlterationKind::NoInstance, address, old.place_of(address))));
        all.extend(old.moved.iter().map(|(from, place)| alteration(AlterationKind::Moved, from, Some(place))));
    }
    // A changed folder repeats most of the first one's.
    let of_new: BTreeSet<_> = evidence.survey(Phase::NewApply).iter().flat_map(|it| &it.alterations).collect();
    let subjects: BTreeSet<_> = of_new.iter().map(|it| (it.kind, &it.subject)).collect();
    all.retain(|it| of_new.contains(it) || !subjects.contains(&(it.kind, &it.subject)));
    all.sort_by(|a, b| (a.kind, &a.place, &a.subject).cmp(&(b.kind, &b.place, &b.subject)));
    all.dedup();
    (rehearsal.not_tested, rehearsal.changes) = all.into_iter().partition(|it| it.kind.leaves_untested());
}

fn made_up(evidence: &Evidence<'_>, rehearsal: &mut Rehearsal) {
    let mut seen = HashSet::new();
    for input in evidence.surveys().flat_map(|survey| &survey.made_up).filter(|input| seen.insert(&input.address)) {
        rehearsal.list_made_up(input);
    }
    let (moved, counts_read) =
        (evidence.moved_providers(), evidence.surveys().any(|survey| !survey.counted_by_cluster.is_empty()));
    for object in evidence.trace.steps.last().and_then(|step| step.rehearsed.as_ref()).iter().flat_map(|it| &it.made_up)
    {
        let location = evidence.quote(&object.location.to_string());
        let moves = |source: &String| moved.iter().any(|(moved, _)| *moved == bare_source(source));
        let doubt = match (object.location.is_crd(), &object.schema_matters_to) {
            (true, Some(source)) if moves(source) => {
                Some(format!("without its real schema, and {source} acts on the schema; give it with --crd"))
            }
            (false, _) if counts_read => {
                Some("and may decide how many instances there are; give it with --objects".into())
            }
            _ => None,
        };
        rehearsal.review.extend(doubt.map(|doubt| Remark::new(format!("{location} was made up, {doubt}"))));
        rehearsal.made_up.push(Remark::new(format!("{location}, which the folder takes for granted")));
    }
}

/// The lines for which the engine would refuse the new side, before any provider runs.
fn ruled_out(evidence: &Evidence<'_>, new: &Survey, rehearsal: &mut Rehearsal) {
    let Some((engine, version)) =
        evidence.step(Phase::NewApply).and_then(|step| Some(&step.rehearsed.as_ref()?.engine))
    else {
        return;
    };
    let (providers, engine) = (evidence.moved_providers(), engine.to_string());
    for constraint in &new.constraints {
        let Constraint { program, allowed, subject, place, .. } = constraint;
        let target = match providers.iter().find(|(source, _)| source == program) {
            Some((source, release)) => release.as_ref().map(|release| (source, release)),
            None => (evidence.engine_moves() && [Constraint::ENGINE, &engine].contains(&program.as_str()))
                .then_some((&engine, version)),
        };
        if let Some((name, release)) = target.filter(|(_, release)| !constraint.allows(release)) {
            let text = match allowed {
                Some(allowed) => format!("allows only \"{allowed}\", so `init` refuses {name} {release}"),
                None => format!("{name} does not accept `{subject}`"),
            };
            rehearsal
                .risks
                .push(evidence.risk(RiskKind::RuledOut, Remark { place: Some(place.clone()), ..Remark::new(text) }));
        }
    }
}

/// What did not run, though it is a part of what moves.
fn left_out(evidence: &Evidence<'_>, [old, new]: [&Survey; 2], rehearsal: &mut Rehearsal) {
    let local_name = |source: &str| source.rsplit('/').next().unwrap_or_default().to_owned();
    let running: BTreeSet<String> = evidence.moved_providers().iter().map(|(source, _)| local_name(source)).collect();
    let allowed = |survey: &'_ Survey, source: &String| -> BTreeSet<Option<String>> {
        survey.constraints.iter().filter(|it| it.program == *source).map(|it| it.allowed.clone()).collect()
    };
    let moves = |source: &&String| match (old.locked.get(*source), new.locked.get(*source)) {
        _ if running.contains(&local_name(source)) => true,
        (Some(before), Some(after)) => before != after,
        _ => allowed(old, source) != allowed(new, source),
    };
    let only_old = old.left_out.iter().filter(|(address, _)| !new.left_out.contains_key(*address));
    for (address, block) in new.left_out.iter().chain(only_old) {
        let remark = |text: String| Remark::at(address, &block.place, text);
        let digests = [old, new].map(|side| side.left_out.get(address).map(|it| &it.digest));
        let cause = match block.providers.iter().find(moves) {
            Some(source) => Some(format!("{source} moves")),
            None if digests[0] != digests[1] => Some("it changes".into()),
            None => (evidence.engine_moves() && !block.providers.is_empty()).then(|| "the engine moves".into()),
        };
        match cause {
            Some(cause) if !block.providers.is_empty() => {
                rehearsal.untested.push(remark(format!("did not run, and {cause}")))
            }
            Some(_) => {
                rehearsal.review.push(remark("changes, and what it does outside the cluster was not tested".into()))
            }
            None => {}
        }
    }
}
