//! Who may use which cluster-wide name. Runs whose claims clash take turns.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use tokio::sync::watch;

use crate::{
    object::ObjectRef,
    scenario::{
        HclFacts, Object, Scenario, Step,
        namespace::{self, Scopes},
    },
};

/// Names of CRDs, of fixed namespaces and of cluster-scoped objects. Runs that want the same definition of a CRD share
/// it, by its digest. `None` is a name that the run must have to itself.
#[derive(Debug, Clone, Default)]
pub struct Claims {
    pub names: BTreeMap<String, Option<String>>,
    /// The fixed namespaces that the scenario's objects live in, and that it does not make itself.
    pub namespaces: Vec<String>,
}

impl Claims {
    pub fn of(scenario: &Scenario, scopes: &Scopes) -> Self {
        let mut claims = Self::default();
        claims.names.extend(scenario.crds_at(&scenario.crds).map(|crd| (crd.name.clone(), Some(crd.digest.clone()))));
        let (mut objects, mut declared) = (Vec::new(), Vec::new());
        for stage in scenario.configurations() {
            declared.extend(stage.manifests.values().map(ObjectRef::of));
            let facts = stage.hcl.as_deref().and_then(|hcl| HclFacts::parse(hcl).ok()).unwrap_or_default();
            for (name, is_namespace) in facts.fixed_names() {
                if is_namespace {
                    claims.namespaces.push(name.clone());
                } else {
                    declared.push(ObjectRef {
                        api_version: "v1".into(),
                        kind: "Namespace".into(),
                        name: name.clone(),
                        namespace: None,
                    });
                }
                claims.names.insert(name, None);
            }
        }
        for step in scenario.all_steps() {
            match (step, step.object()) {
                (Step::Crds(paths), _) => {
                    claims.names.extend(scenario.crds_at(paths).map(|crd| (crd.name.clone(), None)))
                }
                (Step::Create(create), _) if matches!(create.object, Value::Object(_)) => {
                    declared.push(ObjectRef::of(&create.object))
                }
                (_, Some(Object::Other(object))) => objects.push(object.clone()),
                _ => {}
            }
        }
        for object in declared.iter().chain(&objects) {
            let name = if scopes.is_namespaced(object) { object.namespace.as_ref() } else { Some(&object.name) };
            if let Some(name) = name.filter(|name| namespace::pieces(name).len() == 1) {
                claims.names.insert(name.clone(), None);
                claims.namespaces.extend(scopes.is_namespaced(object).then(|| name.clone()));
            }
        }
        claims
            .namespaces
            .retain(|name| !declared.iter().any(|object| object.kind == "Namespace" && object.name == *name));
        claims.namespaces.sort();
        claims.namespaces.dedup();
        claims
    }
}

/// The namespaces that must be there before the scenario starts, besides its own.
pub fn fixed_namespaces(scenario: &Scenario) -> Vec<String> {
    Claims::of(scenario, &Scopes::of(scenario)).namespaces
}

/// For each name in use: the definition that is shared, and by how many.
type Held = HashMap<String, (Option<String>, usize)>;

#[derive(Default)]
pub struct Registry(watch::Sender<Held>);

/// Gives the claims up when it is dropped.
pub struct Grant {
    registry: watch::Sender<Held>,
    pub claims: Claims,
}

impl Registry {
    /// Takes all the claims at once, so two runs can never each hold what the other waits for.
    pub async fn acquire(&self, claims: Claims) -> Grant {
        let take = |held: &mut Held| {
            let is_free = |(name, wanted): (&String, &Option<String>)| {
                held.get(name).is_none_or(|(shared, _)| wanted.is_some() && shared == wanted)
            };
            let free = claims.names.iter().all(is_free);
            if free {
                claims
                    .names
                    .iter()
                    .for_each(|(name, wanted)| held.entry(name.clone()).or_insert((wanted.clone(), 0)).1 += 1);
            }
            free
        };
        let mut changes = self.0.subscribe();
        while !self.0.send_if_modified(take) {
            changes.changed().await.expect("the sender is in self");
        }
        Grant { registry: self.0.clone(), claims }
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        self.registry.send_modify(|held| {
            held.retain(|name, (_, users)| {
                *users -= usize::from(self.claims.names.contains_key(name));
                *users > 0
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn claim(digest: Option<&str>) -> Claims {
        Claims { names: [("crd".to_owned(), digest.map(str::to_owned))].into(), namespaces: Vec::new() }
    }

    #[test]
    fn only_equal_definitions_share_a_name() {
        let registry = Registry::default();
        let acquire = |digest| registry.acquire(claim(digest)).now_or_never();
        let both = [acquire(Some("old")).unwrap(), acquire(Some("old")).unwrap()];
        assert!(acquire(Some("new")).is_none() && acquire(None).is_none());
        drop(both);
        let _alone = acquire(None).unwrap();
        assert!(acquire(None).is_none());
    }
}
