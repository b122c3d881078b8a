//! What one run's webhooks say to an admission request.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tfconform_format::{object::ObjectRef, program::Admission};

use super::mutated;
use crate::{cluster::ADMIN, node::Scope};

pub struct Hooks {
    run: String,
    scope: Scope,
    /// By kind.
    pub active: HashMap<String, Admission>,
    /// The paths that the API server has called.
    pub called: HashSet<String>,
    /// The last change that a patch made to each stored object: the object before and after it.
    pub changes: HashMap<ObjectRef, (Value, Value)>,
    /// A patch that did not fit its object, which is the scenario's mistake.
    pub mistake: Option<String>,
}

impl Hooks {
    pub(super) fn new(run: &str, scope: Scope) -> Self {
        let (active, called, changes, mistake) = Default::default();
        Self { run: run.to_owned(), scope, active, called, changes, mistake }
    }

    /// The response to a request for the kind that `path` names. `None` lets it through as it is.
    pub(super) fn review(&mut self, path: &str, request: &Value) -> Option<Value> {
        self.called.insert(path.to_owned());
        let (object, user) = (&request["object"], request["userInfo"]["username"].as_str()?);
        let (named, is_dry_run) = (ObjectRef::of(object), request["dryRun"] == true);
        let home = request["namespace"].as_str().unwrap_or(&named.name);
        // The checks ask what a plain client would make of an object, which may be older than the webhook.
        let is_check = is_dry_run && user == ADMIN && !self.changes.contains_key(&named);
        // A controller puts this into each namespace, at a moment of its own.
        let is_clusters_own = named.name == "kube-root-ca.crt";
        if is_check || is_clusters_own || !(user.contains(&self.run) || (self.scope)(home)) {
            return None;
        }
        let deny = |message: &str| Some(json!({"allowed": false, "status": {"code": 400, "message": message}}));
        let after = match self.active.get(path)? {
            Admission::Deny(_) if is_dry_run && user == ADMIN => return None,
            Admission::Deny(message) => return deny(message),
            Admission::Patch(patch) => match mutated(object, patch) {
                Ok(after) => Some(after).filter(|after| after != object)?,
                Err(cause) => {
                    return deny(self.mistake.insert(format!("the webhook's patch does not fit {named}: {cause}")));
                }
            },
        };
        let patch = BASE64_STANDARD.encode(json!(json_patch::diff(object, &after)).to_string());
        if !is_dry_run {
            self.changes.insert(named, (object.clone(), after));
        }
        Some(json!({"allowed": true, "patchType": "JSONPatch", "patch": patch}))
    }
}
