//! A program, and its operations.

use std::time::Duration;

use parse_display::Display;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::version::Version;

pub use super::configuration::Revision;
use super::{Configuration, Phase, Source, Switch};
use crate::{
    object::ObjectRef,
    scenario::{Check, Crd, Expect, Release, Requests, Simulate, User, namespace::Scopes},
};

#[derive(Debug)]
pub struct Program {
    /// The CRDs that are served before the first step.
    pub crds: Vec<Crd>,
    /// The other objects that are there before it.
    pub present: Vec<Value>,
    pub first: Configuration,
    /// The other providers that the scenario names, by source, with their releases.
    pub providers: Vec<(String, Version)>,
    /// One for each step of the scenario, or those of its `upgrade`.
    pub steps: Vec<Instruction>,
    pub scopes: Scopes,
    pub stop: Stop,
}

/// What ends a run before its last step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// A failed check, as in a scenario.
    #[default]
    AtFinding,
    /// Nothing. A rehearsal goes on past a risk, to list them all, and the judge says which of its steps are due.
    AsRehearsal,
    /// Only an error that is not about single resources. In a batch, each resource is a case of its own.
    AtSharedError,
}

#[derive(Debug)]
pub struct Instruction {
    /// The step in a few words.
    pub title: String,
    pub name: Option<String>,
    pub operation: Operation,
    pub expected: Expected,
    /// In a rehearsal.
    pub phase: Option<Phase>,
}

#[derive(Debug)]
pub enum Operation {
    Configure(Vec<Revision>),
    Plan(PlanFlags),
    /// With no flags, it applies the plan that the last [`Self::Plan`] saved.
    Apply(Option<PlanFlags>, Option<Meanwhile>),
    Import(Import),
    /// Adds an import block to the configuration, until the resource is in the state.
    ImportBlock(Import),
    Forget(Vec<Resource>),
    Destroy,
    Use(Release),
    Write(Write),
    Fault(Fault),
    Assert(Assertion),
    /// The first apply of a rehearsal, in as many stages as it takes.
    Install,
    Switch(Switch),
}

/// What a correct provider does in a step, beyond what the checks always ask.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Expected {
    pub errors: Errors,
    pub actions: Option<Expect>,
    pub warning: Option<String>,
    /// Those of the step, and those of the whole scenario.
    pub skipped_checks: Vec<Check>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Errors {
    #[default]
    None,
    /// `error`: the step must fail with this text.
    Required(String),
    /// `may_error`: a refusal with this text ends the scenario as a pass.
    Accepted(String),
    /// `may_fail`.
    Any,
}

#[derive(Debug, Clone, Copy)]
pub struct PlanFlags {
    pub refresh: bool,
    pub destroy: bool,
}

/// Writes that happen while an apply waits.
#[derive(Debug)]
pub struct Meanwhile {
    /// Each with its title.
    pub writes: Vec<(String, Write)>,
    /// How long after the provider's write. Without it, they wait until the provider has read the object back.
    pub after: Option<Duration>,
}

/// A manifest's name, or a Terraform address, which has a dot.
#[derive(Debug, Clone)]
pub struct Resource(pub String);

#[derive(Debug)]
pub struct Import {
    pub resource: Resource,
    pub id: ImportId,
}

#[derive(Debug)]
pub enum ImportId {
    Given(String),
    /// The profile makes it from this manifest's object.
    OfObject(ObjectRef),
    /// The one that the state last held for the resource.
    Remembered,
}

#[derive(Debug, Clone, Display)]
pub enum Target {
    /// `label` is what the scenario calls it.
    #[display("{label}")]
    Object { label: String, object: ObjectRef },
    /// The object that the resource at this address made.
    #[display("{0}")]
    MadeBy(String),
}

/// A change to the cluster behind the provider's back.
#[derive(Debug)]
pub enum Write {
    Create { object: Value, manager: String },
    Patch { target: Target, patch: Patch, status: bool, manager: String },
    Delete(Target),
    Crds(Vec<Crd>),
    Simulate(Simulate),
    Webhook(Webhook),
    User(User),
}

/// With no `admission` it ends the webhook of that kind, or with no `kind` all of them.
#[derive(Debug)]
pub struct Webhook {
    pub kind: Option<String>,
    pub admission: Option<Admission>,
}

#[derive(Debug, Clone)]
pub enum Admission {
    Patch(json_patch::Patch),
    Deny(String),
}

#[derive(Debug)]
pub enum Patch {
    Merge(Value),
    /// A forced server-side apply of these fields.
    Apply(Value),
}

#[derive(Debug)]
pub struct Fault {
    pub on: Requests,
    pub target: Option<Target>,
    pub times: u32,
    pub effect: FaultEffect,
}

#[derive(Debug, Clone, Copy)]
pub enum FaultEffect {
    Refuse {
        status: u16,
        retry_after: Option<Duration>,
    },
    /// The request goes through, and the connection is dropped in place of the answer.
    Drop,
}

#[derive(Debug)]
pub enum Assertion {
    Object { target: Target, wanted: Wanted, within: Option<Duration> },
    State { resource: Resource, wanted: Wanted },
    Outputs(Value),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wanted {
    Absent,
    /// `has` and `contains` are maps, which may be empty. `lacks` holds JSON Pointers.
    Present {
        has: Value,
        contains: Value,
        lacks: Vec<String>,
    },
}

impl Expected {
    pub fn skips(&self, check: Check) -> bool {
        self.skipped_checks.contains(&check)
    }
}

impl Program {
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.steps.iter().map(|step| &step.operation)
    }

    /// Makes each resource a case of its own. Each run of `forget` steps becomes one step, and so one engine command.
    pub fn into_batch(mut self) -> Self {
        self.steps.dedup_by(|next, first| match (&mut first.operation, &mut next.operation) {
            (Operation::Forget(resources), Operation::Forget(more)) => {
                resources.append(more);
                true
            }
            _ => false,
        });
        Self { stop: Stop::AtSharedError, ..self }
    }

    fn changes(&self) -> impl Iterator<Item = &Revision> {
        self.operations()
            .flat_map(|operation| if let Operation::Configure(changes) = operation { &changes[..] } else { &[] })
    }

    /// Every form that a manifest takes.
    pub fn manifests(&self) -> impl Iterator<Item = &Value> {
        let later = self
            .changes()
            .filter_map(|change| if let Revision::Manifest(_, new) = change { new.as_ref() } else { None });
        self.first.manifests.values().chain(later).map(AsRef::as_ref)
    }

    /// Every form that `hcl` or a file takes.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let later = self.changes().filter_map(|change| match change {
            Revision::Hcl(source) | Revision::File(_, source) => source.as_deref(),
            Revision::Manifest(..) | Revision::Module(_) | Revision::Charts(_) => None,
        });
        self.first.sources().chain(later)
    }

    pub fn is_rehearsal(&self) -> bool {
        self.stop == Stop::AsRehearsal
    }

    pub fn has_module(&self) -> bool {
        self.first.module.is_some() || self.changes().any(|change| matches!(change, Revision::Module(_)))
    }

    /// Whether an edit has set a value that only the provider's schema can tell from a block.
    pub fn needs_shapes(&self) -> bool {
        self.sources().any(|source| crate::hcl::needs_shapes(&source.text))
    }

    /// Those under `meanwhile` too.
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        self.operations().flat_map(|operation| match operation {
            Operation::Write(write) => vec![write],
            Operation::Apply(_, Some(meanwhile)) => meanwhile.writes.iter().map(|(_, write)| write).collect(),
            _ => Vec::new(),
        })
    }

    /// The CRDs that steps install.
    pub fn later_crds(&self) -> impl Iterator<Item = &Crd> {
        self.writes().flat_map(|write| if let Write::Crds(crds) = write { &crds[..] } else { &[] })
    }

    /// The manifests, and the objects that steps create.
    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        let created = self
            .writes()
            .filter_map(|write| if let Write::Create { object, .. } = write { Some(object) } else { None });
        // A folder may itself create the namespace of an object that is present.
        self.manifests().chain(created).chain(self.present.iter().filter(|_| !self.is_rehearsal()))
    }

    /// The objects that steps change or look at.
    pub fn targets(&self) -> impl Iterator<Item = &ObjectRef> {
        let written = self.writes().filter_map(|write| match write {
            Write::Patch { target, .. } | Write::Delete(target) => Some(target),
            _ => None,
        });
        let watched = self.operations().filter_map(|operation| match operation {
            Operation::Fault(fault) => fault.target.as_ref(),
            Operation::Assert(Assertion::Object { target, .. }) => Some(target),
            _ => None,
        });
        written
            .chain(watched)
            .filter_map(|target| if let Target::Object { object, .. } = target { Some(object) } else { None })
    }
}
