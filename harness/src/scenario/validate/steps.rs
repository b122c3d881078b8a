//! The problems of a step, given the steps before it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Findings;
use crate::{
    json::FieldPath,
    scenario::{Assert, Expect, Object, Plan, Step, StepRef, Via},
};

/// Names joined by dots, each with an optional index. It goes into an import block as it is.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\w(?:[\w-]+|\.\w|\[\d+\]|\["(?:[^"\\\n]|\\.)*"\])+$"#).expect("valid"));

impl Findings {
    fn manifest(&mut self, name: &str, at: &FieldPath) {
        let missing = format!("names {}", self.configuration.no_such_manifest(name));
        self.require(self.known.contains(name), at, missing);
    }

    fn resource(&mut self, resource: &str, at: &FieldPath) {
        if !resource.contains('.') {
            self.manifest(resource, at);
        } else if !ADDRESS.is_match(resource) {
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

    pub(super) fn step(&mut self, step: &Step, at: &FieldPath) {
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
}
