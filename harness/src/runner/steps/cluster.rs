//! The steps that go behind the provider's back.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::{
    cluster::{Api, Patch},
    error::{Context, Result},
    json::items,
    object::{Location, ObjectRef},
    runner::world::{World, defines_kinds},
    scenario::{self, Create, Object, Step},
};

impl World<'_> {
    /// A refusal here is the scenario's fault or the cluster's, so it is an error and no verdict.
    pub async fn cluster_step(&self, step: &Step) -> Result<()> {
        match step {
            Step::Create(create) => self.create(create).await,
            Step::Patch(patch) => self.patch(patch).await,
            Step::Delete(object) => self.delete(object).await,
            Step::Crds(paths) => {
                self.kinds_changed.store(true, Ordering::Relaxed);
                self.lease.install(&self.scenario.crds_at(paths).collect::<Vec<_>>()).await
            }
            _ => unreachable!("only cluster steps are sent here"),
        }
    }

    async fn target(&self, object: &ObjectRef) -> Result<Location> {
        let location = self.locate(object).await?;
        self.lease.admit(&location).await?;
        self.kinds_changed.fetch_or(defines_kinds(&location), Ordering::Relaxed);
        Ok(location)
    }

    async fn written(&self, location: &Location, object: &Value, is_new: bool) -> Result<()> {
        if is_new {
            self.lease.created(location.clone(), object["metadata"]["uid"].as_str().unwrap_or_default());
        }
        if location.is_crd() { self.api().await_crd(object).await } else { Ok(()) }
    }

    async fn create(&self, create: &Create) -> Result<()> {
        let object = self.concrete(create.object.as_str().map_or(&create.object, |name| &self.manifests[name]));
        let location = self.target(&ObjectRef::of(&object)).await?;
        let manager = self.fill(create.manager.as_deref().unwrap_or(Create::MANAGER));
        let made =
            self.lease.create(&location, object, &manager, format!("the scenario cannot create {location}")).await?;
        self.written(&location, &made, false).await
    }

    async fn patch(&self, patch: &scenario::Patch) -> Result<()> {
        let object = self.reference(&patch.object);
        let location = self.target(&object).await?;
        let mut body = self.fill_value(patch.merge.clone().or(patch.apply.clone()));
        let kind = if patch.apply.is_some() { Patch::Apply { force: true } } else { Patch::Merge };
        if patch.apply.is_some() {
            json_patch::merge(
                &mut body,
                &json!({"apiVersion": object.api_version, "kind": object.kind, "metadata": {"name": object.name}}),
            );
        }
        // An apply creates what is missing.
        let is_new = self.api().get(&location).await?.is_none();
        let manager = self.fill(patch.manager.as_deref().unwrap_or(scenario::Patch::MANAGER));
        let patched = self
            .api()
            .patch(&location.with_subresource(patch.status.then_some("status")), kind, &body, &manager)
            .await?;
        self.written(&location, &patched.context(format!("the scenario cannot patch {location}"))?, is_new).await
    }

    async fn delete(&self, object: &Object) -> Result<()> {
        let location = self.target(&self.reference(object)).await?;
        if location.is_crd() {
            return self.api().remove_crd(&location.name).await;
        }
        let answer =
            self.api().delete(&location, None).await?.context(format!("the scenario cannot delete {location}"))?;
        // The next step must not race Kubernetes' own finalizers. Any other is the scenario's to deal with.
        let is_built_in =
            |finalizer: &Value| crate::runner::waiting::is_built_in(finalizer.as_str().unwrap_or_default());
        if self.lease.stage.cluster.cleans_up && items(&answer["metadata"]["finalizers"]).iter().all(is_built_in) {
            let is_gone = || async {
                Ok(self.api().get(&location).await?.is_none_or(|live| live["metadata"]["deletionTimestamp"].is_null()))
            };
            Api::wait(std::time::Duration::from_secs(120), &format!("{location} did not go"), is_gone).await?;
        }
        Ok(())
    }
}
