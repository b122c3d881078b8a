//! Asks the API server what a plain client would make of each manifest.

use indexmap::IndexMap;
use serde_json::{Value, json};
use tfconform_base::{
    Error, Result,
    json::{FieldPath, items},
};
use tfconform_format::{
    object::{Location, ObjectRef, Refusal},
    program::Configuration,
};
use tfconform_judge::trace::{DryRun, Exchange, StepTrace, Verb};

use super::{context::Context, leftovers};
use crate::cluster::{Api, Patch};

pub const OWN_MANAGER: &str = "tfconform-check";
/// A controller may write between a read and a dry run.
const ATTEMPTS: usize = 20;

/// For each manifest: its object's uid, and each form in which it was applied to that object.
#[derive(Default)]
pub struct ManifestHistory(IndexMap<String, (Value, Vec<Value>)>);

impl ManifestHistory {
    pub async fn note_applied(&mut self, context: &Context<'_>, configuration: &Configuration) -> Result<()> {
        self.0.retain(|name, _| configuration.manifests.contains_key(name));
        for (name, manifest) in &configuration.manifests {
            let form = context.rendering().object(manifest);
            let found = context.find(&ObjectRef::of(&form)).await?;
            let uid = found.map(|(_, live)| live["metadata"]["uid"].clone()).unwrap_or_default();
            let (known_uid, forms) = self.0.entry(name.clone()).or_default();
            if *known_uid != uid {
                (*known_uid, *forms) = (uid, Vec::new());
            }
            forms.push(form);
        }
        Ok(())
    }

    fn forms(&self, name: &str, live: &Value) -> &[Value] {
        self.0.get(name).filter(|(uid, _)| *uid == live["metadata"]["uid"]).map_or(&[], |(_, forms)| forms)
    }
}

/// For the configuration that the last of `steps` has applied.
pub async fn dry_runs(
    context: &Context<'_>,
    applied: &Configuration,
    history: &ManifestHistory,
    steps: &[StepTrace],
) -> Result<Vec<DryRun>> {
    let (rendering, mut found) = (context.rendering(), Vec::new());
    for (name, manifest) in &applied.manifests {
        let (objects, leftovers, computed_fields) = Default::default();
        let mut dry_run =
            DryRun { name: name.clone(), address: rendering.address(name), objects, leftovers, computed_fields };
        let manifest = rendering.object(manifest);
        if let Some((location, _)) = context.find(&ObjectRef::of(&manifest)).await? {
            let exchanges = steps.iter().flat_map(StepTrace::exchanges);
            let writes = exchanges.filter(|write| write.wrote() && is_to(write, &location)).collect();
            let (api, has_hcl) = (context.api(), applied.hcl.is_some());
            let existing = Applied { api, name, manifest: &manifest, location: &location, writes, has_hcl };
            existing.examine(context, history, &mut dry_run).await?;
        }
        found.push(dry_run);
    }
    Ok(found)
}

pub fn is_to(write: &Exchange, location: &Location) -> bool {
    write.verb != Verb::Read && write.location.same_object(location) && write.location.subresource.is_none()
}

/// A manifest whose object exists.
struct Applied<'a> {
    api: &'a Api,
    name: &'a str,
    manifest: &'a Value,
    location: &'a Location,
    writes: Vec<&'a Exchange>,
    /// With `hcl`, another resource may apply to the same object.
    has_hcl: bool,
}

impl Applied<'_> {
    async fn examine(&self, context: &Context<'_>, history: &ManifestHistory, dry_run: &mut DryRun) -> Result<()> {
        let apply = async |manager| {
            side_by_side(self.api, self.location, Patch::Apply { force: true }, self.manifest, manager).await
        };
        let own_manager = context.rendering().manifest_manager();
        let is_provider = |manager: &str| {
            own_manager.as_deref() == Some(manager)
                || self
                    .writes
                    .iter()
                    .any(|write| write.manager == manager && (write.verb != Verb::Apply || !self.has_hcl))
        };
        // Under the provider's own manager, the dry run also removes what the provider should have.
        let as_provider = match self.writes.last().filter(|write| write.verb == Verb::Apply && !self.has_hcl) {
            Some(last) => apply(&last.manager).await?.ok(),
            None => None,
        };
        let (live, plain) = match as_provider {
            Some(pair) => pair,
            None => {
                let (live, plain) = apply(OWN_MANAGER).await?.map_err(|refusal| self.refused(refusal))?;
                let forms = history.forms(self.name, &live).iter();
                let suspects =
                    forms.flat_map(|earlier| leftovers::find(earlier, self.manifest, &live, is_provider)).collect();
                dry_run.leftovers = self.removable(suspects).await?;
                (live, plain)
            }
        };
        let is_other = |entry: &Value| {
            entry["subresource"] != "status" && !is_provider(entry["manager"].as_str().unwrap_or_default())
        };
        if items(&live["metadata"]["managedFields"]).iter().any(is_other) {
            dry_run.computed_fields = context.job.scenario.computed_fields.clone().unwrap_or_default();
        }
        dry_run.objects = Some((live, plain));
        Ok(())
    }

    /// The suspects that the server would not put back as defaults, with their values.
    async fn removable(&self, mut suspects: Vec<leftovers::Leftover>) -> Result<Vec<(FieldPath, Value)>> {
        suspects.sort_by(|a, b| a.path.cmp(&b.path));
        suspects.dedup_by(|a, b| a.path == b.path);
        let mut found = Vec::new();
        for leftovers::Leftover { path, dropped } in suspects {
            let remove = |path: &FieldPath| json!([{"op": "remove", "path": path.pointer()}]);
            let (live, without) =
                match side_by_side(self.api, self.location, Patch::Json, &remove(&path), OWN_MANAGER).await? {
                    Ok(pair) => pair,
                    Err(_) => side_by_side(self.api, self.location, Patch::Json, &remove(&dropped), OWN_MANAGER)
                        .await?
                        .map_err(|refusal| self.refused(refusal))?,
                };
            let value = live.pointer(&path.pointer()).filter(|value| without.pointer(&path.pointer()) != Some(value));
            found.extend(value.map(|value| (path, value.clone())));
        }
        Ok(found)
    }

    fn refused(&self, refusal: Refusal) -> Error {
        Error::Environment(format!(
            "cannot check \"{}\": the API server refuses a dry run of its manifest ({refusal})",
            self.name
        ))
    }
}

/// The live object, and what a patch would make of that very object.
pub async fn side_by_side(
    api: &Api,
    location: &Location,
    kind: Patch,
    body: &Value,
    manager: &str,
) -> Result<Result<(Value, Value), Refusal>> {
    for _ in 0..ATTEMPTS {
        let live = api.get(location).await?.unwrap_or_default();
        match api.dry_run(location, kind, body, manager).await? {
            Ok(patched) if patched["metadata"]["resourceVersion"] == live["metadata"]["resourceVersion"] => {
                return Ok(Ok((live, patched)));
            }
            Ok(_) => tokio::time::sleep(std::time::Duration::from_millis(50)).await,
            Err(refusal) => return Ok(Err(refusal)),
        }
    }
    Err(Error::Environment(format!("cannot check {location}: something else keeps changing it")))
}
