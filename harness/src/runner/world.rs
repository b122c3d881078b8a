//! The cluster as one run sees it, and the scenario's objects in it.

use std::sync::atomic::AtomicBool;

use indexmap::IndexMap;
use serde_json::Value;

use super::Lease;
use crate::{
    cluster::Api,
    error::{Error, Result},
    object::{Location, ObjectRef},
    recorder::Recorder,
    scenario::{
        Object, Scenario,
        namespace::{self, Scopes},
    },
};

pub struct World<'a> {
    pub scenario: &'a Scenario,
    pub lease: &'a Lease,
    pub recorder: Recorder,
    pub scopes: Scopes,
    /// Each manifest as it last was, those that were removed too.
    pub manifests: IndexMap<String, Value>,
    /// Set when a step has changed which kinds the server has, or their schemas.
    pub kinds_changed: AtomicBool,
}

impl<'a> World<'a> {
    pub async fn new(scenario: &'a Scenario, lease: &'a Lease) -> Result<Self> {
        let mut scopes = Scopes::of(scenario);
        // The user's cluster may serve kinds that the scenario does not install.
        for manifest in scenario
            .configurations()
            .flat_map(|stage| stage.manifests.into_values())
            .filter(|_| lease.stage.cluster.foreign)
        {
            let object = ObjectRef::of(&manifest);
            if lease.api().locate(&object, "any").await?.is_some_and(|location| location.namespace.is_none()) {
                scopes.add_cluster_scoped(object.group(), &object.kind);
            }
        }
        let recorder = Recorder::start(lease.api().relay(), lease.gate()).await?;
        Ok(Self {
            scenario,
            lease,
            recorder,
            scopes,
            manifests: scenario.manifests.clone(),
            kinds_changed: AtomicBool::new(false),
        })
    }

    pub fn api(&self) -> &Api {
        self.lease.api()
    }

    pub fn fill(&self, text: &str) -> String {
        namespace::fill(text, &self.lease.namespace)
    }

    pub fn fill_value(&self, value: impl Into<Value>) -> Value {
        namespace::fill_value(&value.into(), &self.lease.namespace)
    }

    /// A scenario's object as the server is to get it.
    pub fn concrete(&self, object: &Value) -> Value {
        self.fill_value(crate::json::without_nulls(&self.scopes.place(object)))
    }

    pub fn reference(&self, object: &Object) -> ObjectRef {
        match object {
            Object::Manifest(name) => ObjectRef::of(&self.concrete(&self.manifests[name])),
            Object::Other(other) => ObjectRef {
                name: self.fill(&other.name),
                namespace: other.namespace.as_deref().map(|name| self.fill(name)),
                ..other.clone()
            },
        }
    }

    pub async fn locate(&self, object: &ObjectRef) -> Result<Location> {
        self.api().locate(object, &self.lease.namespace).await?.ok_or_else(|| {
            Error::Environment(format!(
                "the cluster does not serve {} {}; install its CRD with `crds`",
                object.api_version, object.kind
            ))
        })
    }

    /// The live object and its place, if its kind is served and it exists.
    pub async fn find(&self, object: &ObjectRef) -> Result<Option<(Location, Value)>> {
        let Some(location) = self.api().locate(object, &self.lease.namespace).await? else { return Ok(None) };
        Ok(self.api().get(&location).await?.map(|live| (location, live)))
    }
}

/// Whether a write to this place changes what discovery and the schemas say.
pub fn defines_kinds(location: &Location) -> bool {
    location.is_crd() || location.plural == "apiservices"
}
