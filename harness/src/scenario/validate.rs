//! What can be known to be wrong with a scenario before anything runs.

use std::{
    collections::HashSet,
    path::{Component, Path},
};

use serde_json::Value;

use super::{Assert, Check, Configuration, Expect, HclFacts, KnownBug, Object, Plan, Scenario, Step, StepRef, Via};
use crate::{json, json::FieldPath, object::ObjectRef};

/// Each problem, with the place in the file that it is about.
pub fn problems(scenario: &Scenario) -> Vec<(FieldPath, String)> {
    let root = FieldPath::default();
    let mut found = Findings { configuration: scenario.first_configuration(), ..Findings::default() };
    found.require(!scenario.steps.is_empty(), &root.key("steps"), "there are no steps; start with `- apply`");
    found.skips(&scenario.skip_checks, &root);
    found.contents(&root);
    if let Some(Err(cause)) = scenario.provider_config.as_deref().map(HclFacts::parse) {
        found.add(&root.key("provider_config"), format!("`provider_config` {cause}"));
    }
    found.source(scenario.requires.provider.as_deref(), &root.key("requires").key("provider"));
    for (index, step) in scenario.steps.iter().enumerate() {
        found.prefix = format!("step {} ", index + 1);
        found.step(step, &root.key("steps").index(index).key(step.verb()));
    }
    found.prefix.clear();
    if let Some(at) = found.pending_import.clone() {
        found.add(&at, "no plan or apply follows this import block, so nothing would be imported; add one");
    }
    if let Some(at) = found.pending_fault.clone() {
        found.add(&at, "no engine step follows this fault, so it would never fire; add one");
    }
    for (index, bug) in scenario.known_bugs.iter().enumerate() {
        found.known_bug(bug, &scenario.steps, &root.key("known_bugs").index(index));
    }
    found.problems
}

#[derive(Default)]
struct Findings {
    problems: Vec<(FieldPath, String)>,
    prefix: String,
    configuration: Configuration,
    /// Names that were manifests at some time: a removed one can still be expected to be deleted, or be absent.
    known: HashSet<String>,
    names: HashSet<String>,
    has_plan: bool,
    pending_import: Option<FieldPath>,
    pending_fault: Option<FieldPath>,
    reported: HashSet<String>,
}

impl Findings {
    fn add(&mut self, at: &FieldPath, message: impl Into<String>) {
        let message = message.into();
        // A fault of the configuration is still there at each later stage.
        if self.reported.insert(message.clone()) {
            self.problems.push((at.clone(), format!("{}{message}", self.prefix)));
        }
    }

    fn require(&mut self, holds: bool, at: &FieldPath, message: impl Into<String>) {
        if !holds {
            self.add(at, message);
        }
    }

    fn skips(&mut self, checks: &[Check], at: &FieldPath) {
        let fine = !checks.contains(&Check::Succeeds);
        self.require(
            fine,
            &at.key("skip_checks"),
            "cannot skip `succeeds`; say what may fail with `error`, `may_error` or `may_fail`",
        );
    }

    fn source(&mut self, source: Option<&str>, at: &FieldPath) {
        let fine = source.is_none_or(|source| source.split('/').filter(|part| !part.is_empty()).count() >= 2);
        self.require(
            fine,
            at,
            format!("\"{}\" is not a provider's source, such as hashicorp/kubernetes", source.unwrap_or_default()),
        );
    }

    /// Checks the configuration as it stands, after the change at `at`.
    fn contents(&mut self, at: &FieldPath) {
        let Configuration { manifests, hcl, files } = self.configuration.clone();
        let lead = if self.prefix.is_empty() { "" } else { "is wrong: " };
        for (name, manifest) in &manifests {
            let at = at.key("manifests").key(name);
            let fine = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            self.require(
                fine,
                &at,
                format!(
                    "{lead}\"{name}\" cannot name a resource; use letters, digits, _ and -, and start with a letter"
                ),
            );
            self.whole_object(manifest, &at, &format!("{lead}the manifest \"{name}\""));
            if is_denormalised(manifest) {
                self.add(&at, format!("{lead}the manifest \"{name}\" holds text that is not in Unicode's composed form (NFC), so the engine would change it; compose it"));
            }
            self.known.insert(name.clone());
        }
        match hcl.as_deref().map(HclFacts::parse) {
            Some(Err(cause)) => self.add(&at.key("hcl"), format!("{lead}`hcl` {cause}")),
            Some(Ok(facts)) => {
                facts.clash().into_iter().for_each(|clash| self.add(&at.key("hcl"), format!("{lead}`hcl` {clash}")))
            }
            None => {}
        }
        for path in files.keys() {
            let at = at.key("files").key(path);
            let parts: Vec<_> = Path::new(path).components().filter(|part| *part != Component::CurDir).collect();
            let inside = !parts.is_empty()
                && !path.contains('\0')
                && parts.iter().all(|part| matches!(part, Component::Normal(_)));
            self.require(
                inside,
                &at,
                format!("{lead}the file \"{path}\" is not inside the run's folder; use a relative path without .."),
            );
            let first = parts.first().map(|part| part.as_os_str().to_string_lossy()).unwrap_or_default();
            let reserved = ["main.tf", "tfconform.tf"].contains(&&*first)
                || first.starts_with(".terraform")
                || first.starts_with("terraform.");
            self.require(
                !reserved,
                &at,
                format!("{lead}the harness or the engine writes \"{first}\" itself; choose another name"),
            );
        }
    }

    fn whole_object(&mut self, object: &Value, at: &FieldPath, what: &str) {
        let ObjectRef { api_version, kind, name, namespace } = ObjectRef::of(object);
        let fine = ![api_version, kind, name].contains(&String::new())
            && (namespace.is_some() || object["metadata"]["namespace"].is_null());
        self.require(fine, at, format!("{what} needs apiVersion, kind and metadata.name, all as text"));
    }

    fn manifest(&mut self, name: &str, at: &FieldPath) {
        let missing = format!("names {}", self.configuration.no_such_manifest(name));
        self.require(self.known.contains(name), at, missing);
    }

    fn resource(&mut self, resource: &str, at: &FieldPath) {
        if !resource.contains('.') {
            self.manifest(resource, at);
        } else if resource.parse::<hcl_edit::expr::Expression>().map_or(true, |address| !address.is_traversal()) {
            self.add(
                at,
                format!("names \"{resource}\", which is not a Terraform address such as kubernetes_secret_v1.main"),
            );
        }
    }

    fn texts(&mut self, texts: [(&str, &Option<String>); 3], at: &FieldPath) {
        for (key, text) in texts {
            let blank = text.as_ref().is_some_and(|text| text.trim().is_empty());
            self.require(
                !blank,
                &at.key(key),
                format!("has an empty `{key}`, which any text would match; give the text"),
            );
        }
    }

    fn step(&mut self, step: &Step, at: &FieldPath) {
        if let Some(name) = step.name() {
            let fine = name != StepRef::FINAL && name.parse::<usize>().is_err() && self.names.insert(name.to_owned());
            self.require(
                fine,
                &at.key("name"),
                format!("cannot be named \"{name}\", which already means a step; choose another name"),
            );
        }
        if let Some(Object::Manifest(name)) = step.object() {
            self.manifest(name, &at.key("object"));
        }
        match step {
            Step::Plan(options) | Step::Apply(options) => self.plan(options, matches!(step, Step::Apply(_)), at),
            Step::Import(import) => {
                self.resource(&import.resource, at);
                let has_id = import.id.is_some() || self.configuration.manifests.contains_key(&import.resource);
                self.require(
                    has_id || !self.known.contains(&import.resource) && !import.resource.contains('.'),
                    at,
                    "needs an `id`: only that of a configured manifest is known",
                );
                self.texts([("error", &import.error), ("may_error", &import.may_error), ("id", &import.id)], at);
                if import.via == Via::Block {
                    self.require(
                        import.error.is_none() && import.may_error.is_none(),
                        at,
                        "runs nothing with `via: block`; move its error to the next plan or apply",
                    );
                    self.pending_import = Some(at.clone());
                } else {
                    self.pending_fault = None;
                }
            }
            Step::Forget(forget) => self.resource(&forget.resource, at),
            Step::Destroy(_) => self.pending_fault = None,
            Step::Edit(_) | Step::Configure(_) => match self.configuration.change(step) {
                Ok(()) => self.contents(at),
                Err(message) => self.add(at, message),
            },
            Step::Create(create) => match &create.object {
                Value::String(name) => self.manifest(name, at),
                object => self.whole_object(object, &at.key("object"), "creates an object that"),
            },
            Step::Patch(patch) => {
                self.require(patch.merge.is_some() != patch.apply.is_some(), at, "needs either `merge` or `apply`")
            }
            Step::Fault(fault) => {
                self.require(fault.status.is_some() != fault.drop, at, "needs either `status` or `drop: true`");
                self.require(
                    fault.status.is_none_or(|code| (400..600).contains(&code)),
                    &at.key("status"),
                    "needs a status from 400 to 599",
                );
                self.require(
                    !(fault.drop && fault.retry_after.is_some()),
                    at,
                    "has `retry_after`, which needs `status`",
                );
                self.pending_fault = Some(at.clone());
            }
            Step::Assert(assert) => self.assert(assert, at),
            Step::Use(_) | Step::Delete(_) | Step::Crds(_) => {}
        }
    }

    fn plan(&mut self, options: &Plan, applies: bool, at: &FieldPath) {
        (self.pending_import, self.pending_fault) = (None, None);
        self.skips(&options.skip_checks, at);
        self.texts([("error", &options.error), ("may_error", &options.may_error), ("warning", &options.warning)], at);
        let allowances = [options.error.is_some(), options.may_error.is_some(), options.may_fail];
        self.require(
            allowances.iter().filter(|set| **set).count() <= 1,
            at,
            "can have only one of `error`, `may_error` and `may_fail`",
        );
        if let Some(Expect::Each(resources)) = &options.expect {
            resources.keys().for_each(|resource| self.resource(resource, &at.key("expect").key(resource)));
        }
        self.require(
            applies || !options.saved && options.meanwhile.is_empty(),
            at,
            "is a plan, but `saved` and `meanwhile` belong to `apply`",
        );
        self.require(
            options.after.is_none() || !options.meanwhile.is_empty(),
            &at.key("after"),
            "has `after`, which needs `meanwhile`",
        );
        if applies && options.saved {
            self.require(
                self.has_plan,
                &at.key("saved"),
                "applies a saved plan, but no `plan` step has made one since the last apply",
            );
            self.require(
                options.refresh && !options.destroy,
                at,
                "applies a saved plan, so `refresh` and `destroy` belong to that `plan` step",
            );
        }
        self.has_plan = !applies && options.error.is_none();
        for (index, step) in options.meanwhile.iter().enumerate() {
            let at = at.key("meanwhile").index(index);
            let on_cluster = matches!(step, Step::Create(_) | Step::Patch(_) | Step::Delete(_) | Step::Crds(_));
            self.require(
                on_cluster,
                &at,
                format!("has `{}` under `meanwhile`, which takes create, patch, delete and crds", step.verb()),
            );
            self.step(step, &at.key(step.verb()));
        }
    }

    fn assert(&mut self, assert: &Assert, at: &FieldPath) {
        let subjects = [assert.object.is_some(), assert.state.is_some(), assert.outputs.is_some()];
        self.require(
            subjects.iter().filter(|set| **set).count() == 1,
            at,
            "needs exactly one of `object`, `state` and `outputs`",
        );
        let matches = assert.has.is_some() || assert.contains.is_some() || !assert.lacks.is_empty();
        self.require(!(assert.absent && matches), at, "cannot be both `absent` and matched; keep one");
        self.require(
            assert.outputs.is_none() || !(matches || assert.absent),
            at,
            "matches `outputs` by themselves; remove its other matchers",
        );
        self.require(
            assert.within.is_none() || assert.object.is_some(),
            &at.key("within"),
            "has `within`, but only a live object can change",
        );
        if let Some(resource) = &assert.state {
            self.resource(resource, &at.key("state"));
        }
        for (index, pointer) in assert.lacks.iter().enumerate() {
            let fine = json_patch::jsonptr::Pointer::parse(pointer).is_ok() && !pointer.is_empty();
            self.require(
                fine,
                &at.key("lacks").index(index),
                format!("lacks \"{pointer}\", which is not a JSON Pointer such as /spec/replicas"),
            );
        }
    }

    fn known_bug(&mut self, bug: &KnownBug, steps: &[Step], at: &FieldPath) {
        self.source(Some(&bug.provider), &at.key("provider"));
        if !(1..=steps.len()).map(Some).chain([None]).any(|number| bug.step.is(number, steps)) {
            let names: String = steps.iter().filter_map(Step::name).map(|name| format!("{name}, ")).collect();
            self.add(
                &at.key("step"),
                format!("a known bug names a step that is not there; use {names}destroy, or 1 to {}", steps.len()),
            );
        }
        self.require(
            bug.check != Check::Succeeds || bug.message.is_some(),
            at,
            "a known bug of `succeeds` needs a `message`: some text of its errors",
        );
        let blank = bug.message.iter().flat_map(|texts| texts.iter()).any(|text| text.trim().is_empty());
        self.require(!blank, &at.key("message"), "an empty `message` would match any failure; give the text");
    }
}

/// Engines normalise every string, and the provider would be blamed for the difference.
fn is_denormalised(manifest: &Value) -> bool {
    let keys = json::descendants(manifest).filter_map(Value::as_object).flat_map(|map| map.keys().map(String::as_str));
    json::descendants(manifest).filter_map(Value::as_str).chain(keys).any(|text| !unicode_normalization::is_nfc(text))
}
