//! What the engine is given at one stage of a scenario, and the steps that change it.

use indexmap::IndexMap;
use json_patch::PatchOperation;
use serde_json::Value;

use super::Step;
use crate::{json, yaml};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Configuration {
    pub manifests: IndexMap<String, Value>,
    pub hcl: Option<String>,
    pub files: IndexMap<String, String>,
}

impl Configuration {
    /// Carries out an `edit` or a `configure`. Other steps change nothing. The error continues "step N …".
    pub fn change(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Edit(patches) => patches.iter().try_for_each(|(name, patch)| self.edit(name, patch)),
            Step::Configure(change) => {
                for (name, manifest) in &change.manifests {
                    if !manifest.is_null() {
                        self.manifests.insert(name.clone(), manifest.clone());
                    } else if self.manifests.shift_remove(name).is_none() {
                        return Err(format!("removes {}", self.no_such_manifest(name)));
                    }
                }
                for (path, text) in &change.files {
                    match text {
                        Some(text) => drop(self.files.insert(path.clone(), text.clone())),
                        None => drop(
                            self.files
                                .shift_remove(path)
                                .ok_or(format!("removes \"{path}\", which is not in `files`"))?,
                        ),
                    }
                }
                if let Some(hcl) = &change.hcl {
                    self.hcl.clone_from(hcl);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn edit(&mut self, name: &str, patch: &[PatchOperation]) -> Result<(), String> {
        let missing = format!("edits {}", self.no_such_manifest(name));
        let manifest = self.manifests.get_mut(name).ok_or(missing)?;
        for operation in patch {
            json_patch::patch_unsafe(manifest, std::slice::from_ref(operation))
                .map_err(|error| format!("cannot edit \"{name}\" at {}: {}", error.path, error.kind))?;
            // Each copy can double the manifest, as an alias can.
            if matches!(operation, PatchOperation::Copy(_) | PatchOperation::Move(_) | PatchOperation::Add(_))
                && !within_limits(manifest)
            {
                return Err(format!("makes \"{name}\" larger or deeper than the limits of a file; make it smaller"));
            }
        }
        Ok(())
    }

    pub(super) fn no_such_manifest(&self, name: &str) -> String {
        match self.manifests.keys().map(String::as_str).collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => format!("\"{name}\", but there are no manifests"),
            names => format!("\"{name}\", but the manifests are: {names}"),
        }
    }
}

fn within_limits(manifest: &Value) -> bool {
    fn depth(value: &Value) -> usize {
        let children = json::items(value).iter().chain(value.as_object().into_iter().flat_map(|map| map.values()));
        children.map(|child| depth(child) + 1).max().unwrap_or(0)
    }
    let weight: usize = json::descendants(manifest).map(|value| 1 + value.as_str().map_or(0, str::len) / 32).sum();
    weight <= yaml::MAX_VALUES && depth(manifest) <= yaml::MAX_DEPTH
}
