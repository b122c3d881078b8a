//! Reads a scenario, and accepts it only if it compiles.

use std::path::Path;

use tfconform_base::Result;
use tfconform_format::{
    program,
    scenario::{self, CrdFolders, Scenario},
};

/// `path` is named in messages, and CRDs that start with `./` are found beside it. The error lists every problem.
pub fn from_text(text: &str, id: &str, path: &Path, crds: &CrdFolders) -> Result<Scenario> {
    scenario::parse(text, id, path, crds, program::mistakes)
}

#[cfg(test)]
#[path = "load_tests.rs"]
mod tests;
