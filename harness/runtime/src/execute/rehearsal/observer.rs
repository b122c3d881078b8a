//! Records what the judge needs of a rehearsal's step: the survey of the copy, and every object that was written.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::{
    object::Location,
    program::Phase,
    provider::{Role, fits},
};
use tfconform_judge::trace::{
    Exchange, MadeUpObject, Object, Rehearsed, Relation, StepKind, StepTrace, Trace, Verb, WrittenObject,
};

use crate::execute::{context::Context, driver::Driver, inventory::Inventory};

#[derive(Default)]
pub struct Observer {
    pub made_up: Vec<MadeUpObject>,
    /// For the clusters beside the first.
    inventories: Vec<Inventory>,
    /// Each cluster's number, with the objects there that a provider has changed.
    changed: BTreeSet<(usize, Location)>,
}

impl Observer {
    /// Completes the step under way, whose operation has ended.
    pub async fn record(&mut self, driver: &Driver<'_, '_>, trace: &mut Trace, phase: Phase) -> Result<()> {
        let (context, engine) = (driver.context, &driver.session.engine);
        for other in &context.other_clusters {
            trace.sensitive.extend(other.recorder.log().borrow().secrets.iter().map(|text| text.as_str().into()));
        }
        let step = trace.current();
        let has_switched = step.work.is_none() && step.succeeded();
        let mut seen = Rehearsed {
            phase,
            engine: (engine.name, engine.version.clone()),
            survey: driver.modules.copies().last().filter(|_| has_switched).map(|it| it.copy.survey.clone()),
            objects: Vec::new(),
            hooks: Vec::new(),
            namespaces: driver.modules.namespaces.iter().cloned().collect(),
            made_up: self.made_up.clone(),
        };
        let has_applied = step.kind == StepKind::Apply && step.succeeded() && phase <= Phase::NewApply;
        let looked = if has_applied { self.look(driver, step, &mut seen).await } else { Ok(()) };
        step.rehearsed = Some(seen);
        looked
    }

    async fn look(&mut self, driver: &Driver<'_, '_>, step: &mut StepTrace, seen: &mut Rehearsed) -> Result<()> {
        let context = driver.context;
        self.inventories.resize_with(context.other_clusters.len(), Inventory::default);
        let held = step.objects.as_ref().map(|objects| objects.after.clone()).unwrap_or_default();
        let work = step.work.get_or_insert_default();
        self.look_at(context, 0, held, &work.exchanges, seen).await?;
        for (number, other) in context.other_clusters.iter().enumerate() {
            other.recorder.health()?;
            let (held, mut exchanges) = (self.inventories[number].refresh(other, driver.session).await?, Vec::new());
            other.recorder.log().send_modify(|log| exchanges = std::mem::take(&mut log.exchanges));
            self.look_at(other, number + 1, held, &exchanges, seen).await?;
            work.exchanges.extend(exchanges);
        }
        Ok(())
    }

    async fn look_at(
        &mut self,
        context: &Context<'_>,
        cluster: usize,
        held: Vec<Object>,
        exchanges: &[Exchange],
        seen: &mut Rehearsed,
    ) -> Result<()> {
        let rules = || context.job.copier.profiles.all().map(|profile| &profile.modules);
        let is_hook = |object: &Value| rules().flat_map(|it| &it.hooks).any(|pattern| fits(pattern, object));
        let is_revision = |object: &Value| rules().flat_map(|it| &it.revisions).any(|pattern| fits(pattern, object));
        let own: HashSet<Location> = held.iter().map(|object| object.location.identity()).collect();
        for Object { location, owner, role, content, .. } in held {
            let (relation, content) = match role {
                _ if is_revision(&content) => (Relation::Revision, Value::Null),
                _ if is_hook(&content) => (Relation::Hook, content),
                // It has a life of its own, as a chart's CRDs have. Only a change to its fields counts.
                Role::Ignored => (Relation::Patched, content),
                Role::Ordinary | Role::Kept => (Relation::Own, content),
            };
            seen.objects.push(WrittenObject { cluster, location: location.identity(), owner, relation, content });
        }
        for write in exchanges.iter().filter(|write| write.wrote()) {
            match write.verb {
                Verb::Create => seen.hooks.extend(is_hook(&write.body).then(|| write.location.identity())),
                Verb::Update | Verb::Patch | Verb::Apply => {
                    self.changed.insert((cluster, write.location.with_subresource(None)));
                }
                Verb::Read | Verb::Delete => {}
            }
        }
        for (_, location) in self.changed.iter().filter(|(of, it)| *of == cluster && !own.contains(&it.identity())) {
            let (owner, relation) = (None, Relation::Patched);
            let object = |content| WrittenObject { cluster, location: location.identity(), owner, relation, content };
            seen.objects.extend(context.api().get(location).await?.filter(|it| !is_revision(it)).map(object));
        }
        Ok(())
    }
}
