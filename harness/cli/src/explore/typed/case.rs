//! A case is one resource before and after a change, and a path through the lifecycle. Cases run as a scenario.

use serde_json::{Value, json};

use super::{
    schema::Names,
    subject::{Subject, named},
};
use crate::explore::{
    case::{Lifecycle, OlderRelease},
    change::ChangeKind,
    seeds::Seeds,
};

/// The name of a resource that runs alone.
pub const ALONE: &str = "example";

#[derive(Clone)]
pub struct Case<'a> {
    pub subject: &'a Subject<'a>,
    /// What changes. It is empty for the subject as a whole.
    pub names: Names,
    pub change: ChangeKind,
    pub backwards: bool,
    pub path: Lifecycle,
    pub before: Value,
    pub after: Value,
}

/// What all scenarios of one exploration have in common.
pub struct Frame<'a> {
    pub source: &'a str,
    pub seeds: &'a Seeds,
    pub older: Option<OlderRelease>,
}

impl<'a> Case<'a> {
    pub fn create(subject: &'a Subject<'a>, names: &[String], change: ChangeKind, configuration: Value) -> Self {
        let (names, before, after) = (names.to_vec(), configuration.clone(), configuration);
        Self { subject, names, change, backwards: false, path: Lifecycle::Create, before, after }
    }

    /// The creation that all of a subject's cases start from.
    pub fn plainest(subject: &'a Subject<'a>) -> Self {
        Self::create(subject, &[], ChangeKind::Set, subject.base.clone())
    }

    /// The creations of both its configurations.
    pub fn ends(&self) -> [Self; 2] {
        [&self.before, &self.after].map(|end| Self::create(self.subject, &self.names, self.change, end.clone()))
    }

    /// The same for two cases that would run alike.
    pub fn key(&self) -> String {
        format!("{}\n{}", self.path, self.hcl())
    }

    /// Both its configurations, one after the other.
    pub fn hcl(&self) -> String {
        self.subject.hcl(&self.before, ALONE) + &self.subject.hcl(&self.after, ALONE)
    }

    pub fn size(&self) -> usize {
        tfconform_base::json::descendants(&self.before).chain(tfconform_base::json::descendants(&self.after)).count()
    }

    /// What a correct provider does.
    pub fn description(&self) -> String {
        let (resource, attribute) = (self.subject.resource_type, self.names.join("."));
        let how = match (self.change, self.backwards) {
            (ChangeKind::Set, _) => "be set",
            (ChangeKind::Remove, _) => "be removed",
            (ChangeKind::AddItem, _) => "gain an item",
            (ChangeKind::DropItem, _) => "lose an item",
            (ChangeKind::Reorder, _) => "be reordered",
            (ChangeKind::Zero, false) => "change to its zero value",
            (ChangeKind::Zero, true) => "change from its zero value",
            (ChangeKind::Empty, false) => "become empty",
            (ChangeKind::Empty, true) => "stop being empty",
            _ => "change",
        };
        let detail = if self.names.is_empty() { String::new() } else { format!(" with this {attribute}") };
        let change = match self.before == self.after {
            true => format!("A {resource}{detail} applies unchanged"),
            false => format!("The {attribute} of a {resource} can {how}"),
        };
        match self.path {
            Lifecycle::Create => format!("A {resource}{detail} can be created and destroyed."),
            Lifecycle::ImportBlock => format!("{change} in the apply that imports it."),
            Lifecycle::Upgrade => format!("{change} with state from an older release."),
            _ => format!("{change} in a second apply."),
        }
    }

    /// The change as an `edit` step, if one operation makes it.
    pub fn as_edit(&self) -> Option<Value> {
        let patch = json_patch::diff(&named(&self.before, ALONE), &named(&self.after, ALONE));
        (patch.len() == 1).then(|| json!({"edit": {self.address(ALONE): patch}}))
    }

    fn address(&self, name: &str) -> String {
        format!("{}.{name}", self.subject.resource_type)
    }
}

/// The scenario for cases of one path, each with its name. `edit` takes the place of a second whole configuration.
pub fn document(cases: &[(String, &Case)], frame: &Frame, edit: Option<Value>) -> Value {
    let hcl = |end: for<'c> fn(&'c Case) -> &'c Value| -> String {
        cases.iter().map(|(name, case)| case.subject.hcl(end(case), name)).collect()
    };
    let (first, before, after) = (cases[0].1, hcl(|case| &case.before), hcl(|case| &case.after));
    let edit = (before != after).then(|| edit.unwrap_or(json!({"configure": {"hcl": after}})));

    // Whether a creation settles is a case of its own. A provider is free to replace a resource for a change.
    let create = json!({"apply": {"name": "create", "skip_checks": ["converges"]}});
    let allowed = |(name, case): &(String, &Case)| {
        let actions =
            if case.before == case.after { &["update", "no-op"][..] } else { &["update", "no-op", "replace"] };
        (case.address(name), json!(actions))
    };
    let expect = match cases {
        [only] => allowed(only).1,
        several => several.iter().map(allowed).collect(),
    };
    let change = json!({"apply": {"name": "change", "expect": expect}});
    let steps: Vec<Value> = match first.path {
        Lifecycle::Create => vec![json!({"apply": {"name": "create"}})],
        Lifecycle::ImportBlock => {
            let addresses = || cases.iter().map(|(name, case)| case.address(name));
            let forget = addresses().map(|address| json!({"forget": address}));
            let import = addresses().map(|address| json!({"import": {"resource": address, "via": "block"}}));
            [create].into_iter().chain(forget).chain(edit).chain(import).chain([change]).collect()
        }
        Lifecycle::Upgrade => {
            let older = frame.older.iter().map(|older| json!({"use": older.version}));
            older.chain([create, json!({"use": "tested"})]).chain(edit).chain([change]).collect()
        }
        _ => [create].into_iter().chain(edit).chain([change]).collect(),
    };
    let mut document =
        json!({"description": first.description(), "tags": ["found"], "requires": {"provider": frame.source}});
    if !frame.seeds.files.is_empty() {
        document["files"] = json!(frame.seeds.files);
    }
    (document["hcl"], document["steps"]) = (before.into(), steps.into());
    document
}
