//! A plain server-side-apply client that plays a scenario. What the server refuses it is no provider's fault.

use std::time::Duration;

use serde_json::Value;
use tfconform_base::{error::Result, json};
use tfconform_format::{
    object::{Location, Refusal},
    program::{self, Operation, Write, compile},
    scenario::{Scenario, namespace},
};
use tfconform_runtime::{
    cluster::{Api, Patch},
    sandbox::Lease,
};

const DELETION_LIMIT: Duration = Duration::from_secs(20);

/// How a null in a manifest reaches the server.
#[derive(Clone, Copy, PartialEq)]
enum Nulls {
    Stripped,
    Sent,
}

pub struct Plain {
    pub lease: Lease,
    /// The provider's own, for a scenario that names none.
    manager: String,
}

impl Plain {
    pub fn new(lease: Lease, manager: &str) -> Self {
        Self { lease, manager: manager.to_owned() }
    }

    /// Why the server would not create this object, if it would not. Much cheaper than a play.
    pub async fn refuses_to_create(&self, at: &Location, object: &Value) -> Result<Option<Refusal>> {
        let body = self.body(object, Nulls::Stripped);
        Ok(self.lease.api().dry_run(at, Patch::Apply { force: false }, &body, &self.manager).await?.err())
    }

    /// Plays a scenario of one manifest, whose object is `at`, and deletes the object. Returns the first refusal.
    pub async fn play(&self, at: &Location, scenario: &Scenario) -> Result<Option<Refusal>> {
        let has_null = |manifest| json::descendants(manifest).any(Value::is_null);
        match self.play_with(at, scenario, Nulls::Stripped).await? {
            // kubectl sends a null as it stands, so a provider that does the same is a correct client too.
            None if compile(scenario)?.manifests().any(has_null) => self.play_with(at, scenario, Nulls::Sent).await,
            refusal => Ok(refusal),
        }
    }

    async fn play_with(&self, at: &Location, scenario: &Scenario, nulls: Nulls) -> Result<Option<Refusal>> {
        let refusal = self.steps(at, scenario, nulls).await?;
        let deletion = self.lease.api().delete(at, None).await?.err().filter(|refusal| refusal.code != 404);
        if deletion.is_none() {
            let what = format!("{at}, deleted by a plain client, did not go");
            Api::wait(DELETION_LIMIT, &what, || async { Ok(self.lease.api().get(at).await?.is_none()) }).await?;
        }
        Ok(refusal.or(deletion))
    }

    async fn steps(&self, at: &Location, scenario: &Scenario, nulls: Nulls) -> Result<Option<Refusal>> {
        let named = scenario.field_manager.as_ref();
        let manager = named.and_then(|manager| manager.name.as_deref()).unwrap_or(&self.manager);
        let apply = Patch::Apply { force: named.is_some_and(|manager| manager.force) };
        let (api, program) = (self.lease.api(), compile(scenario)?);
        let mut configuration = program.first.clone();
        for operation in program.operations() {
            let answer = match operation {
                Operation::Configure(changes) => {
                    changes.iter().for_each(|change| configuration.apply(change));
                    continue;
                }
                Operation::Apply(..) => {
                    let manifest = configuration.manifests.values().next().map_or(&Value::Null, AsRef::as_ref);
                    api.patch(at, apply, &self.body(manifest, nulls), manager).await?
                }
                Operation::Write(Write::Create { object, manager }) => {
                    api.create(at, &self.body(object, nulls), manager).await?
                }
                Operation::Write(Write::Patch { patch: program::Patch::Merge(merge), manager, .. }) => {
                    api.patch(at, Patch::Merge, &self.body(merge, Nulls::Sent), manager).await?
                }
                // A plain client has no state to forget, import or upgrade.
                _ => continue,
            };
            match answer {
                Ok(live) => {
                    self.lease.owner.gate().created(at.clone(), live["metadata"]["uid"].as_str().unwrap_or_default())
                }
                Err(refusal) => return Ok(Some(refusal)),
            }
        }
        Ok(None)
    }

    fn body(&self, object: &Value, nulls: Nulls) -> Value {
        let object = namespace::fill_value(object, &self.lease.namespace);
        if nulls == Nulls::Sent { object } else { json::without_nulls(&object) }
    }
}
