//! The questions that `live` and a failure's "why" put to the API server.

use serde_json::{Value, json};

use super::run::Run;
use crate::{
    check::{Finding, leftovers, live, why},
    cluster::{Api, Patch},
    error::{Error, Result},
    json::FieldPath,
    object::{Location, ObjectRef, Refusal},
    recorder::{Exchange, Verb},
    scenario::{Check, Configuration},
};

const OWN_MANAGER: &str = "tfconform-check";
/// A controller may write between a read and a dry run.
const ATTEMPTS: usize = 20;

impl Run<'_> {
    /// `live`, for the configuration that was just applied.
    pub async fn live_findings(&mut self, applied: &Configuration) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (name, manifest) in &applied.manifests {
            let (manifest, address) = (self.world.concrete(manifest), self.rendering().address(name));
            let found = match self.world.find(&ObjectRef::of(&manifest)).await? {
                Some((location, _)) => self.object_findings(name, &manifest, &location, applied.hcl.is_some()).await?,
                None => vec![Finding::new(format!("{name}: its object does not exist"), [])],
            };
            findings.extend(
                found
                    .into_iter()
                    .map(|finding| Finding::new(finding.text, finding.evidence.into_iter().chain([address.clone()]))),
            );
        }
        Ok(findings)
    }

    async fn object_findings(
        &mut self,
        name: &str,
        manifest: &Value,
        location: &Location,
        has_hcl: bool,
    ) -> Result<Vec<Finding>> {
        let writes: Vec<Exchange> = self.writes_to(location, 0).into_iter().filter(Exchange::wrote).collect();
        let api = self.world.api();
        // Under the provider's own manager, the dry run also removes what the provider should have.
        if let Some(last) = writes.last().filter(|write| write.verb == Verb::Apply && !has_hcl)
            && let Ok((live, plain)) =
                side_by_side(api, location, Patch::Apply { force: true }, manifest, &last.manager).await?
        {
            self.secrets.within(&live);
            return Ok(live::compare(name, &live, &plain));
        }
        let refused = |refusal| {
            Error::Environment(format!(
                "cannot check \"{name}\": the API server refuses a dry run of its manifest ({refusal})"
            ))
        };
        let (live, plain) =
            side_by_side(api, location, Patch::Apply { force: true }, manifest, OWN_MANAGER).await?.map_err(refused)?;
        self.secrets.within(&live);
        let mut findings = live::compare(name, &live, &plain);

        let configured = self
            .world
            .scenario
            .field_manager
            .as_ref()
            .and_then(|manager| manager.name.as_deref())
            .map(|name| self.world.fill(name));
        let for_manifests =
            configured.or(self.cell.provider.profile.manifest.as_ref().map(|resource| resource.field_manager.clone()));
        // With `hcl`, an apply under another name is another resource's, and so another manager's.
        let is_provider = |manager: &str| {
            for_manifests.as_deref() == Some(manager)
                || writes.iter().any(|write| write.manager == manager && (write.verb != Verb::Apply || !has_hcl))
        };
        let history = self.applied.get(name).filter(|applied| applied.uid == live["metadata"]["uid"]);
        let mut suspects: Vec<_> = history
            .iter()
            .flat_map(|applied| &applied.forms)
            .flat_map(|earlier| leftovers::find(earlier, manifest, &live, is_provider))
            .collect();
        suspects.sort_by(|a, b| a.path.cmp(&b.path));
        suspects.dedup_by(|a, b| a.path == b.path);
        for leftovers::Leftover { path, dropped } in suspects {
            let remove = async |path: &FieldPath| {
                side_by_side(
                    api,
                    location,
                    Patch::Json,
                    &json!([{"op": "remove", "path": path.pointer()}]),
                    OWN_MANAGER,
                )
                .await
            };
            let (live, without) = match remove(&path).await? {
                Ok(pair) => pair,
                Err(_) => remove(&dropped).await?.map_err(refused)?,
            };
            if let Some(value) =
                live.pointer(&path.pointer()).filter(|value| without.pointer(&path.pointer()) != Some(value))
            {
                findings.push(Finding::new(
                    format!("{name}: {path} is still {value}, but the manifest no longer declares it"),
                    [path.to_string()],
                ));
            }
        }
        Ok(findings)
    }

    fn writes_to(&self, location: &Location, since: usize) -> Vec<Exchange> {
        let log = self.world.recorder.log().borrow();
        let is_to = |write: &&Exchange| {
            write.verb != Verb::Read && write.location.same_object(location) && write.location.subresource.is_none()
        };
        log.exchanges[since..].iter().filter(is_to).cloned().collect()
    }

    /// For each manifest whose write was refused in this step or, for `live`, whose object is wrong: how what the
    /// provider sent differs from it.
    pub async fn why(&mut self, check: Check, findings: &[Finding]) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for (name, manifest) in &self.configuration.manifests {
            let manifest = self.world.concrete(manifest);
            let Some(location) =
                self.world.api().locate(&ObjectRef::of(&manifest), &self.world.lease.namespace).await?
            else {
                continue;
            };
            let is_wrong = check == Check::Live
                && findings.iter().any(|finding| finding.evidence.contains(&self.rendering().address(name)));
            let writes = self.writes_to(&location, self.step_began_at);
            let is_whole = |write: &&Exchange| {
                matches!(write.verb, Verb::Apply | Verb::Create | Verb::Update)
                    && write.body.is_object()
                    && !write.injected
            };
            let Some(write) =
                writes.iter().filter(is_whole).rfind(|write| write.refusal.is_some() || (is_wrong && !write.dry_run))
            else {
                continue;
            };

            let complaint = write
                .refusal
                .as_ref()
                .map_or_else(|| findings.iter().map(|finding| finding.text.as_str()).collect(), ToString::to_string);
            lines.extend(why::sent(&manifest, &write.body, &complaint));
            if write.refusal.is_some() && write.verb == Verb::Apply {
                let plain = self
                    .world
                    .api()
                    .dry_run(&location, Patch::Apply { force: write.force }, &manifest, &write.manager)
                    .await?;
                lines.extend(plain.err().map(|refusal| {
                    format!("a plain client's apply of \"{name}\" is refused too ({} {})", refusal.code, refusal.reason)
                }));
            }
        }
        Ok(lines)
    }
}

/// The live object, and what a patch would make of that very object.
async fn side_by_side(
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
