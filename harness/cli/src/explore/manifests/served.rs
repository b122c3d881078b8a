//! A manifest as one cluster sees it: its schema, and the names that its object may have.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::{
    object::{Location, ObjectRef},
    scenario::{Crd, namespace},
};
use tfconform_runtime::cluster::{Api, Nodes};

use super::{input::Manifest, plain::Plain, schema::KindSchema};
use crate::explore::{case::Case, source::batch_name};

pub struct Served {
    pub object: Value,
    /// As the user wrote it. That of a cluster-scoped object goes on with the run's namespace.
    pub name: String,
    pub schema: KindSchema,
    pub crd: Option<Crd>,
    pub is_namespaced: bool,
    /// Whether the server refuses it under another name, so that a batch cannot hold two.
    pub needs_its_name: bool,
}

/// The cluster's OpenAPI documents by API version, each read once.
#[derive(Default)]
pub struct Documents(HashMap<String, Arc<Value>>);

impl Documents {
    async fn schema(&mut self, api: &Api, named: &ObjectRef, at: &Location) -> Result<Option<KindSchema>> {
        if !self.0.contains_key(&named.api_version) {
            let root = if at.group.is_empty() { "api" } else { "apis" };
            let document = match api.read(&format!("/openapi/v3/{root}/{}", named.api_version)).await? {
                Some(document) => document,
                None => api.read("/openapi/v2").await?.unwrap_or_default(),
            };
            self.0.insert(named.api_version.clone(), Arc::new(document));
        }
        Ok(KindSchema::from_openapi(&self.0[&named.api_version], named))
    }
}

impl Served {
    /// The inner error says why the manifest cannot be explored, and continues its label.
    pub async fn of(
        manifest: &Manifest,
        crd: Option<&Crd>,
        plain: &Plain,
        documents: &mut Documents,
    ) -> Result<Result<Self, String>> {
        let (mut object, named) = (manifest.object.clone(), ObjectRef::of(&manifest.object));
        let Some(at) = plain.locate(&object).await? else {
            let way_out = if crd.is_some() { "use a version that its CRD serves" } else { "name its CRD with --crd" };
            return Ok(Err(format!(
                "is of a kind that the cluster does not serve in {}; {way_out}",
                named.api_version
            )));
        };
        let cluster = plain.lease.cluster();
        if named.kind == "PersistentVolume" && (cluster.foreign || cluster.nodes == Nodes::Real) {
            return Ok(Err("stands for a real disk, which a copy could erase; explore it with --cluster local".into()));
        }
        if at.namespace.is_none() {
            // Cases then never meet each other, nor the real object on a cluster of the user's.
            object["metadata"]["name"] = format!("{}-{}", named.name, namespace::PLACEHOLDER).into();
        } else if plain.lease.api().get(&at).await?.is_some() {
            // A controller puts it into every namespace, and puts it back after a deletion.
            object["metadata"]["name"] = format!("{}-copy", named.name).into();
        }
        let schema = match crd {
            Some(crd) => KindSchema::from_crd(&crd.object, &named),
            None => documents.schema(plain.lease.api(), &named, &at).await?,
        };
        let Some(schema) = schema else {
            return Ok(Err("has no schema in the cluster's OpenAPI document; name its CRD with --crd".into()));
        };
        if let Some(refusal) = plain.refuses(&Case::create(0, &object)).await? {
            return Ok(Err(format!("is refused by the server as it stands: {}", refusal.message)));
        }
        let (crd, is_namespaced) = (crd.cloned(), at.namespace.is_some());
        let mut served = Self { object, name: named.name, schema, crd, is_namespaced, needs_its_name: false };
        served.needs_its_name =
            plain.refuses_to_create(&served.renamed(&served.object, &batch_name(0))).await?.is_some();
        Ok(Ok(served))
    }

    pub fn kind(&self) -> &str {
        self.object["kind"].as_str().unwrap_or_default()
    }

    /// One of its forms, under the name that it has in a batch.
    pub fn renamed(&self, form: &Value, name: &str) -> Value {
        let mut form = form.clone();
        if !self.needs_its_name {
            form["metadata"]["name"] = ObjectRef::of(&form).name.replacen(&self.name, name, 1).into();
        }
        form
    }
}
