//! A manifest as one cluster sees it: its schema, and where its object goes.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;
use tfconform_base::error::Result;
use tfconform_format::{
    object::{Location, ObjectRef},
    scenario::{Crd, namespace},
};
use tfconform_runtime::{cluster::Api, sandbox::Lease};

use super::{input::Manifest, schema::KindSchema};

pub struct Subject {
    pub object: Value,
    pub schema: KindSchema,
    pub crd: Option<Crd>,
    /// The place of the plain client's copy.
    pub at: Location,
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

impl Subject {
    /// The inner error says why the manifest cannot be explored, and continues its label.
    pub async fn of(
        manifest: &Manifest,
        crd: Option<&Crd>,
        lease: &Lease,
        documents: &mut Documents,
    ) -> Result<Result<Self, String>> {
        let (mut object, named) = (manifest.object.clone(), ObjectRef::of(&manifest.object));
        let Some(mut at) = lease.api().locate(&named, &lease.namespace).await? else {
            let way_out = if crd.is_some() { "use a version that its CRD serves" } else { "name its CRD with --crd" };
            return Ok(Err(format!(
                "is of a kind that the cluster does not serve in {}; {way_out}",
                named.api_version
            )));
        };
        if at.namespace.is_none() {
            // Cases then never meet each other, nor the real object on a cluster of the user's.
            object["metadata"]["name"] = format!("{}-{}", named.name, namespace::PLACEHOLDER).into();
        }
        at.name = namespace::fill(&ObjectRef::of(&object).name, &lease.namespace);
        let schema = match crd {
            Some(crd) => KindSchema::from_crd(&crd.object, &named),
            None => documents.schema(lease.api(), &named, &at).await?,
        };
        let subject = schema.map(|schema| Self { object, schema, crd: crd.cloned(), at });
        Ok(subject.ok_or_else(|| "has no schema in the cluster's OpenAPI document; name its CRD with --crd".into()))
    }
}
