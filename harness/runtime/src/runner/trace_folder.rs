//! Where `--trace DIR` puts a run: `DIR/SCENARIO/PROVIDER_ENGINE_KUBERNETES`.

use std::path::{Path, PathBuf};

use tfconform_base::{Result, version::Version};

use super::Cell;
use crate::execute::Journal;

/// The scenario's folder, and the run's name up to the version of Kubernetes.
fn parts(root: &Path, Cell { scenario, provider, engine, .. }: &Cell) -> (PathBuf, String) {
    let plain = |text: &str| {
        text.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-").trim_matches(['-', '.']).to_owned()
    };
    let (name, build) = (provider.profile.local_name(), plain(&provider.build.to_string()));
    (root.join(plain(&scenario.id)), format!("{name}-{build}_{}-{}_", engine.name(), engine.version()))
}

pub(super) fn of(root: &Path, cell: &Cell, kubernetes: &Version) -> PathBuf {
    let (folder, start) = parts(root, cell);
    // The scenario of `rehearse` has no id, and runs once.
    if cell.scenario.id.is_empty() { root.to_owned() } else { folder.join(format!("{start}{kubernetes}")) }
}

/// Refuses if a file of the user's is in the way. No cluster has started yet, so this looks at each of its versions.
pub fn check(root: &Path, cell: &Cell) -> Result<()> {
    let (folder, start) = parts(root, cell);
    let is_this_run = |entry: &std::fs::DirEntry| {
        let version = entry.file_name().to_str().and_then(|name| name.strip_prefix(&start)?.parse::<Version>().ok());
        version.is_some_and(|version| cell.kubernetes.as_ref().is_none_or(|wanted| wanted.contains(&version)))
    };
    let mut runs = std::fs::read_dir(folder).into_iter().flatten().flatten().filter(is_this_run);
    runs.try_for_each(|run| Journal::check(&run.path()))
}
