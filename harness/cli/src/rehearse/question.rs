//! What a rehearsal is asked.

use std::path::PathBuf;

use tfconform_base::version::Range;
use tfconform_format::{module::Inputs, scenario::Crd};
use tfconform_runtime::session::{EngineChoice, ProviderChoice};

/// Is it safe to go from the old side to the new?
#[derive(Clone)]
pub struct Question {
    /// The working tree's folder, and what the user gives to it.
    pub inputs: Inputs,
    /// The new side's folder, if it is another.
    pub changed: Option<PathBuf>,
    /// The commit that has the old side's folder.
    pub base: Option<String>,
    pub workspace: String,
    pub engines: Pair<EngineChoice>,
    /// At least one. Those that move come first.
    pub providers: Vec<Pair<ProviderChoice>>,
    pub kubernetes: Option<Range>,
    /// What the user's cluster has, and the folder does not make.
    pub crds: Vec<Crd>,
    pub objects: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T: ToString> Pair<T> {
    pub fn moves(&self) -> bool {
        self.old.to_string() != self.new.to_string()
    }
}

impl Question {
    pub fn changes_folder(&self) -> bool {
        self.changed.is_some() || self.base.is_some()
    }
}
