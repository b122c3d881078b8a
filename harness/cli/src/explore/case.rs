//! A case is a manifest or a resource before and after a change, and a path through its life.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};
use tfconform_base::{json, version::Version};

use super::{manifests::CrdField, seeds::DATA};

/// More than one refresh makes.
const ALL_READS: usize = 100_000;

/// A path through a resource's life, from the simplest on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lifecycle {
    #[default]
    Create,
    Update,
    ImportCommand,
    ImportBlock,
    Adopt,
    Drift,
    Upgrade,
    SecondWriter,
    CrdGains,
    CrdLoses,
    /// A manifest's lists have a type, as those from a variable do.
    TypedLists,
    /// What the case sets is known only during the apply.
    Unknown,
    /// A data source reads the object.
    Read,
    /// A data source reads an object that does not exist.
    ReadAbsent,
    /// The object is deleted from outside just before the destroy.
    Gone,
    /// The API server answers no read of a refresh.
    Outage,
    /// An upgrade from the oldest release that the seeds name.
    UpgradeOldest,
    /// The files beside the configuration change, as a chart does.
    NewFiles,
    /// The provider waits for an object that is ready only after some seconds.
    Late,
    /// It gives up on an object that does not get ready, and a second apply must mend that.
    Stuck,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MutationKind {
    Set,
    Remove,
    AddItem,
    DropItem,
    Reorder,
    Switch,
    Empty,
    Null,
    Scalar,
    IntOrString,
    Reshape,
    Zero,
    Edge,
    /// Many attributes are set at once.
    Together,
    #[default]
    Nothing,
}

impl fmt::Display for Lifecycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for MutationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Case {
    /// The position, in its source, of the manifest or the resource that it varies.
    pub prototype: usize,
    pub path: Lifecycle,
    pub before: Value,
    pub after: Value,
    /// Those that its CRD gains or loses.
    pub crd_fields: Vec<CrdField>,
    /// The names that lead to what it tries. There are none if it tries the prototype as a whole.
    pub at: Vec<String>,
    pub change: MutationKind,
    /// Whether it goes from the changed form back to the first.
    pub backwards: bool,
}

impl Case {
    /// The creation of a prototype in one form.
    pub fn create(prototype: usize, form: &Value) -> Self {
        Self { prototype, before: form.clone(), after: form.clone(), ..Self::default() }
    }

    /// The same case on another path, or between other forms.
    pub fn on(&self, path: Lifecycle, before: &Value, after: &Value) -> Self {
        let (before, after, at) = (before.clone(), after.clone(), self.at.clone());
        Self { path, before, after, at, crd_fields: Vec::new(), ..*self }
    }

    /// The creations of both its forms.
    pub fn ends(&self) -> [Self; 2] {
        [&self.before, &self.after].map(|end| self.on(Lifecycle::Create, end, end))
    }

    pub fn changes(&self) -> bool {
        self.before != self.after
    }

    /// Lower is simpler.
    pub fn complexity(&self) -> (Lifecycle, usize) {
        (self.path, json::descendants(&self.before).chain(json::descendants(&self.after)).count())
    }

    /// What a correct provider does. `title` names the prototype, and `can` is what happens to the `attribute`.
    pub fn description(&self, title: &str, attribute: &str, can: &str) -> String {
        let this =
            if attribute.is_empty() { format!("This {title}") } else { format!("A {title} with this {attribute}") };
        let change = match (self.changes(), attribute) {
            (false, _) => format!("{this} applies unchanged"),
            (true, "") => format!("{this} can change"),
            (true, _) => format!("The {attribute} of a {title} can {can}"),
        };
        let fields = match self.crd_fields.as_slice() {
            [only] => only.in_object.to_string(),
            several => format!("{} fields", several.len()),
        };
        match self.path {
            Lifecycle::Create => format!("{this} can be created and destroyed."),
            Lifecycle::Update => format!("{change} in a second apply."),
            Lifecycle::ImportCommand => format!("{change} in the first apply after an import."),
            Lifecycle::ImportBlock => format!("{change} in the apply that imports it."),
            Lifecycle::Adopt => format!("{change} after someone else created it and it was imported."),
            Lifecycle::Drift => format!("{change} from outside, and the next apply restores the manifest."),
            Lifecycle::Upgrade => format!("{change} with state from an older release."),
            Lifecycle::UpgradeOldest => format!("{change} with state from a much older release."),
            Lifecycle::TypedLists => format!("{this} can be created from lists that have a type, as a variable's do."),
            Lifecycle::Unknown => format!("{this} can be created from values that are known only during the apply."),
            Lifecycle::Outage => format!("{this} stays in the state when the server fails to answer a refresh."),
            Lifecycle::NewFiles => format!("{this} follows a change of its files."),
            Lifecycle::SecondWriter => format!("A second resource can write to this {title}."),
            Lifecycle::Read if title.starts_with(DATA) => format!("{this} reads what the cluster has."),
            Lifecycle::Read => format!("{this} is read as it is by its data source."),
            Lifecycle::ReadAbsent => format!("{this} copes with an object that does not exist."),
            Lifecycle::Late => format!("{this} waits until its object is ready."),
            Lifecycle::Stuck => format!("This {title} can be applied again after its wait has timed out."),
            Lifecycle::Gone => format!("{this} can be destroyed when its object has already gone."),
            Lifecycle::CrdGains => format!("{change} after its CRD gains {fields}."),
            Lifecycle::CrdLoses => format!("{change} after its CRD loses {fields}."),
        }
    }
}

/// The parts of a scenario's steps that depend on the source.
pub struct Steps<'a> {
    /// What the steps call each case.
    pub resources: Vec<String>,
    /// What happens before all else.
    pub first: Vec<Value>,
    /// What happens between the two applies, such as an `edit`.
    pub between: Vec<Value>,
    /// The options of the first apply, and of the second.
    pub create: Value,
    pub change: Value,
    pub older: Option<&'a Version>,
}

impl Steps<'_> {
    pub fn on(self, path: Lifecycle) -> Value {
        let each = |verb: &str| Vec::from_iter(self.resources.iter().map(|resource| json!({verb: resource})));
        let by_block = self.resources.iter().map(|resource| json!({"import": {"resource": resource, "via": "block"}}));
        let [create, change] = [self.create, self.change].map(|options| vec![json!({"apply": options})]);
        let [older, tested] = [json!(self.older), json!("tested")].map(|release| vec![json!({"use": release})]);
        let simulate = |pace: &str| vec![json!({"simulate": {"pods": pace, "addresses": pace, "volumes": pace}})];
        let parts = match path {
            Lifecycle::Late => vec![simulate("2s"), create],
            Lifecycle::Stuck => {
                let time_out =
                    vec![json!({"apply": {"name": "create", "may_fail": true, "skip_checks": ["live", "converges"]}})];
                vec![
                    simulate("never"),
                    time_out,
                    simulate("ready"),
                    self.between,
                    vec![json!({"apply": {"name": "again", "expect": ["create", "update", "replace", "no-op"]}})],
                ]
            }
            Lifecycle::Create
            | Lifecycle::TypedLists
            | Lifecycle::Unknown
            | Lifecycle::Read
            | Lifecycle::ReadAbsent => vec![create],
            Lifecycle::Outage => {
                let fault = json!({"fault": {"on": "read", "status": 500, "times": ALL_READS}});
                vec![create, vec![fault, json!({"plan": {"name": "refresh", "may_fail": true, "expect": "no-op"}})]]
            }
            Lifecycle::Gone => vec![
                create,
                each("delete"),
                vec![json!({"apply": {"name": "remove", "destroy": true, "refresh": false}})],
            ],
            Lifecycle::ImportCommand => vec![create, each("forget"), each("import"), self.between, change],
            Lifecycle::ImportBlock => vec![create, each("forget"), self.between, by_block.collect(), change],
            Lifecycle::Adopt => vec![each("create"), each("import"), self.between, change],
            Lifecycle::Upgrade | Lifecycle::UpgradeOldest => vec![older, create, tested, self.between, change],
            _ => vec![create, self.between, change],
        };
        [self.first, parts.concat()].concat().into()
    }
}
