//! What was learned about a folder while its copy was made. A rehearsal's trace holds it, for the judge.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tfconform_base::{json, version::Version};

use super::{Alteration, Constraint, Input, Missing, Place, address, stand_ins::PLACEHOLDER, substitute::Lookup};

/// Its addresses have no indexes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Survey {
    /// Sorted by kind.
    pub alterations: Vec<Alteration>,
    /// The source of the provider of each resource and data source that is for the cluster, by address.
    pub for_cluster: BTreeMap<String, String>,
    /// The resources whose provisioners or actions were taken out.
    pub provisioned: BTreeSet<String>,
    /// Foreign blocks, and the values that feed them, by address.
    pub left_out: BTreeMap<String, LeftOut>,
    /// By the name of the `terraform_data` resource that holds the values.
    pub reads: BTreeMap<String, Read>,
    /// Whether there is something to read, and the engine is too old for `terraform_data`.
    pub has_unwatched_reads: bool,
    pub made_up: Vec<MadeUp>,
    /// Values to try if the folder can't be applied: for a variable whose default is blank, and for a made-up switch.
    #[serde(skip)]
    pub second_guesses: Vec<MadeUp>,
    /// The resources and module calls whose number of instances depends on what a data source finds in the cluster.
    pub counted_by_cluster: BTreeSet<String>,
    /// The keys that the folder looks up in the Secrets and ConfigMaps that it reads.
    pub keys_read: BTreeSet<String>,
    pub constraints: Vec<Constraint>,
    /// The releases in the lock file, by source.
    pub locked: BTreeMap<String, Version>,
    /// Each `moved` block that stays, by its `from`.
    pub moved: BTreeMap<String, Place>,
    /// The providers for the cluster that no `provider` block configures.
    pub unconfigured: BTreeSet<String>,
    /// The clusters that the `provider` blocks name beside the first.
    pub clusters: BTreeSet<String>,
    #[serde(skip)]
    pub cluster_names: super::ClusterNames,
    /// The values of the stand-ins that were given and are used.
    pub stand_in_values: Vec<Value>,
    /// The user's file that each text of the copy comes from.
    pub(super) origins: BTreeMap<String, PathBuf>,
    /// The numbers of the lines that each text has and its origin does not.
    pub(super) added_lines: BTreeMap<String, Vec<usize>>,
    pub(super) blocks: BTreeMap<String, Place>,
    pub(super) lookups: Vec<Lookup>,
}

/// Something of the folder that the copy does not run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub place: Place,
    /// The sources of the providers of its managed resources. A module can have several, and a value has none.
    pub providers: BTreeSet<String>,
    /// Of its text. It tells whether the two sides of an upgrade differ.
    pub digest: String,
}

/// An argument that was taken out of the copy, and that reads something which runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Read {
    /// The block that has it, inside its module.
    pub address: String,
    pub argument: String,
    pub place: Place,
}

/// A variable or a stand-in that nobody gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MadeUp {
    pub address: String,
    #[serde(flatten)]
    pub place: Place,
    pub value: Value,
    pub decides_instances: bool,
}

impl MadeUp {
    /// What to ask the user for in its place.
    pub fn input(&self) -> Input {
        fn blank(value: &Value) -> Value {
            if value.is_array() || value.is_object() { json::map_children(value, blank) } else { PLACEHOLDER.into() }
        }
        Input { address: self.address.clone(), place: self.place.clone(), form: blank(&self.value), is_certain: true }
    }
}

impl Survey {
    /// Where the user defines a resource, a data source, an output or a module, or an instance of one.
    pub fn place_of(&self, address: &str) -> Option<&Place> {
        self.blocks.get(&address::without_indexes(address))
    }

    /// The user's own line for a line of the copy, as an engine names it.
    pub fn place_at(&self, file: &str, line: usize) -> Option<Place> {
        let file = address::join("", file);
        let added = self.added_lines.get(&file).map_or(0, |added| added.partition_point(|added| *added <= line));
        self.origins.get(&file).map(|file| Place { file: file.clone(), line: line - added })
    }

    /// The stand-ins that are missing, if the engine reports errors in these files of the copy.
    pub fn missing<'a>(&self, files: impl IntoIterator<Item = &'a str>) -> Option<Missing> {
        let files: BTreeSet<String> = files.into_iter().map(|file| address::join("", file)).collect();
        let failed = self.lookups.iter().filter(|lookup| files.contains(&lookup.file));
        // A module that is called twice has one file, and the call that was given nothing is the likely cause.
        let has_empty = |file: &String| self.lookups.iter().any(|other| other.file == *file && other.values.is_empty());
        let failed = failed.filter(|lookup| lookup.values.is_empty() || !has_empty(&lookup.file));
        let inputs: Vec<_> = failed.map(|lookup| Input { is_certain: true, ..lookup.input.clone() }).collect();
        (!inputs.is_empty()).then_some(Missing(inputs))
    }

    /// The stand-ins that were given and are used, by address, with their marks.
    pub fn stand_ins(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.lookups.iter().flat_map(|lookup| &lookup.given)
    }

    /// The read that the resource at this address holds, if the copy added it for one.
    pub fn read_at(&self, address: &str) -> Option<&Read> {
        self.reads.get(address.rsplit('.').next()?)
    }
}
