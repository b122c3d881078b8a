//! A plain server-side-apply client that plays cases. What the server refuses it is no provider's fault.

use std::time::Duration;

use serde_json::{Map, Value};
use tfconform_base::{Result, json};
use tfconform_format::{
    object::{Location, ObjectRef, Refusal},
    program::compile,
    scenario::namespace,
};
use tfconform_runtime::{
    cluster::{Api, Patch},
    sandbox::Lease,
};

use crate::explore::{
    case::{Case, Lifecycle},
    request::Assignment,
};

const DELETION_LIMIT: Duration = Duration::from_secs(20);
const MANAGER: &str = "plain";
const SOMEONE_ELSE: &str = "someone-else";

/// Its lease keeps the user's CRDs served. Release it before cases run, since one of them may change a CRD.
pub struct Plain {
    pub lease: Lease,
}

impl Plain {
    pub async fn open(Assignment { request, cell, .. }: Assignment<'_>) -> Result<Self> {
        Ok(Self { lease: request.runner.lease(cell, &compile(&cell.scenario)?).await? })
    }

    /// `None` if the cluster does not serve the object's kind.
    pub async fn locate(&self, object: &Value) -> Result<Option<Location>> {
        self.lease.api().locate(&ObjectRef::of(&self.filled(object)), &self.lease.namespace).await
    }

    fn filled(&self, object: &Value) -> Value {
        namespace::fill_value(object, &self.lease.namespace)
    }

    /// Why the server would not create this object, if it would not. Much cheaper than a play.
    pub async fn refuses_to_create(&self, object: &Value) -> Result<Option<Refusal>> {
        let (Some(at), body) = (self.locate(object).await?, self.filled(&json::without_nulls(object))) else {
            return Ok(None);
        };
        Ok(self.lease.api().dry_run(&at, Patch::Apply { force: false }, &body, MANAGER).await?.err())
    }

    /// Why the server refuses this case, if it does.
    pub async fn refuses(&self, case: &Case) -> Result<Option<Refusal>> {
        let [before, after] = [&case.before, &case.after].map(json::without_nulls);
        let mut refusal = self.refuses_to_create(&after).await?;
        if refusal.is_none() {
            refusal = self.play(case.path, &before, &after).await?;
        }
        // kubectl sends a null as it stands, so a provider that does the same is a correct client too.
        if refusal.is_none() && (&before, &after) != (&case.before, &case.after) {
            refusal = self.play(case.path, &case.before, &case.after).await?;
        }
        Ok(refusal)
    }

    /// Makes the writes of a path, and deletes the object. A plain client has no state to forget, import or upgrade.
    async fn play(&self, path: Lifecycle, before: &Value, after: &Value) -> Result<Option<Refusal>> {
        let Some(at) = self.locate(before).await? else { return Ok(None) };
        let (api, apply, drift) = (self.lease.api(), Some(Patch::Apply { force: true }), merge_patch(before, after));
        let writes = match path {
            Lifecycle::Adopt => vec![(None, before, SOMEONE_ELSE), (apply, after, MANAGER)],
            Lifecycle::Drift => {
                vec![(apply, before, MANAGER), (Some(Patch::Merge), &drift, SOMEONE_ELSE), (apply, before, MANAGER)]
            }
            _ => vec![(apply, before, MANAGER), (apply, after, MANAGER)],
        };
        let mut refusal = None;
        for (patch, body, manager) in writes {
            let answer = match patch {
                Some(patch) => api.patch(&at, patch, &self.filled(body), manager).await?,
                None => api.create(&at, &self.filled(body), manager).await?,
            };
            match answer {
                Ok(live) => {
                    self.lease.owner.gate().created(at.clone(), live["metadata"]["uid"].as_str().unwrap_or_default())
                }
                Err(refused) => {
                    refusal = Some(refused);
                    break;
                }
            }
        }
        let deletion = api.delete(&at, None).await?.err().filter(|refusal| refusal.code != 404);
        if deletion.is_none() {
            let what = format!("{at}, deleted by a plain client, did not go");
            Api::wait(DELETION_LIMIT, &what, || async { Ok(api.get(&at).await?.is_none()) }).await?;
        }
        Ok(refusal.or(deletion))
    }
}

/// The JSON merge patch from one value to another, in both of which a null means absent.
pub fn merge_patch(from: &Value, to: &Value) -> Value {
    let (Value::Object(from), Value::Object(to)) = (from, to) else { return json::without_nulls(to) };
    let removed = from.keys().filter(|key| !to.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let set = (to.iter().filter(|(key, value)| from.get(*key) != Some(value)))
        .map(|(key, value)| (key.clone(), merge_patch(from.get(key).unwrap_or(&Value::Null), value)));
    removed.chain(set).collect::<Map<_, _>>().into()
}
